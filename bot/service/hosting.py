"""Where the operator has the bot keep its clubs' web pages, and which clubs have them."""

import os
from dataclasses import dataclass
from pathlib import Path

from yarl import URL

from bot.text import UserError
from storage.clubs import Club, is_server


@dataclass(frozen=True)
class Hosting:
    """The operator's settings. Each club has a subfolder of all three."""

    folder: Path
    url: str  # blank if the operator has given none
    remote: str  # of rclone; likewise

    def url_of(self, club: Club) -> str:
        """The address of the club's folder, with its last slash, or blank."""
        return f"{self.url}{subfolder(club)}/" if self.url else ""

    def remote_of(self, subfolder_name: str) -> str:
        separator = "" if self.remote.endswith((":", "/")) else "/"
        return f"{self.remote}{separator}{subfolder_name}"


def hosting() -> Hosting | None:
    """From the environment. None unless the operator has named a folder."""
    folder = os.environ.get("FLEETODDS_SITE_DIR", "").strip()
    if not folder:
        return None
    url = folder_url(os.environ.get("FLEETODDS_SITE_URL", ""))
    remote = os.environ.get("FLEETODDS_SITE_REMOTE", "").strip()
    return Hosting(Path(folder).expanduser().resolve(), url, remote)


def folder_url(typed: str) -> str:
    """A web address that ends in a slash, or blank for none."""
    if not typed.strip():
        return ""
    try:
        url = URL(typed.strip())
    except ValueError:
        raise UserError("site.bad_url", value=typed) from None
    if url.scheme not in ("http", "https") or not url.host or url.query or url.fragment:
        raise UserError("site.bad_url", value=typed)
    return f"{str(url).rstrip('/')}/"


def subfolder(club: Club) -> str:
    """By the club's own number, which is never used again, and tells nothing of its server."""
    return f"club-{club.id}"


def wants_pages(club: Club) -> bool:
    """Not once the bot has left its server, where no admin could turn them off."""
    is_former = club.server_id is not None and not is_server(club.server_id)
    return club.settings.site and not club.left_at and not is_former


def site_url(club: Club) -> str:
    """The address to link to, or blank if the club has no pages that can be seen."""
    host = hosting()
    return host.url_of(club) if host and wants_pages(club) else ""
