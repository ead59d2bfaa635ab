"""The only code that talks to results sites: HTTPS alone, to the hosts that it is given."""

import asyncio
import os
import re
from collections.abc import Collection
from functools import cache
from http import HTTPStatus
from importlib.metadata import version
from typing import NamedTuple

import aiohttp
from yarl import URL

from bot.readers.source import check_size
from bot.text import UserError

FURTHER_HOSTS = "FLEETODDS_FOLLOW_HOSTS"  # the environment variable that allows a club's own site
MAX_REDIRECTS = 3
_REDIRECTS = (301, 302, 303, 307, 308)


class Fetched(NamedTuple):
    """A page as a server sent it."""

    url: URL  # after any redirects
    body: bytes
    charset: str | None  # from its Content-Type


def further_hosts() -> list[str]:
    """Return the hosts that the operator allows besides the known results sites.

    They come from the environment, so nothing in Discord or in the database can add one.
    """
    return os.environ.get(FURTHER_HOSTS, "").lower().replace(",", " ").split()


def as_url(link: str) -> URL:
    """Return a pasted link as an HTTPS URL. Refuse one with no domain, a login or an unusual port.

    People leave out `https://`, write `http://`, or put a link in `<>` to stop Discord's preview.
    """
    bare = re.sub(r"^https?://", "", link.strip().strip("<>"), flags=re.IGNORECASE)
    try:
        url = URL(f"https://{bare}")
    except ValueError:
        raise UserError("follow.bad_link") from None
    if "." not in (url.raw_host or "") or not may_fetch(url, [url.raw_host or ""]):
        raise UserError("follow.bad_link")
    return url


def may_fetch(url: URL, hosts: Collection[str]) -> bool:
    """Return whether a URL is HTTPS on port 443, holds no login, and is on one of these hosts."""
    plain = url.scheme == "https" and url.port == 443 and "@" not in url.raw_authority
    return plain and url.raw_host in hosts


class Web:
    """An HTTPS client with limits on hosts, redirects, size and time."""

    def __init__(self, stand_in: str | None = None, timeout_seconds: float = 30) -> None:
        """Make a client. Tests give `stand_in`, a local server that gets every allowed request."""
        self._stand_in = stand_in
        self._timeout_seconds = timeout_seconds

    async def get(self, url: URL, hosts: Collection[str]) -> Fetched:
        """Fetch a page, following redirects only within `hosts`. Any failure raises `UserError`."""
        host = url.raw_host or ""
        try:
            async with asyncio.timeout(self._timeout_seconds), aiohttp.ClientSession() as session:
                return await self._after_redirects(session, url, hosts)
        except TimeoutError:
            raise UserError("follow.timeout", host=host, seconds=self._timeout_seconds) from None
        except (aiohttp.ClientError, ValueError) as error:
            raise UserError("follow.unreachable", host=host, reason=type(error).__name__) from error

    async def _after_redirects(
        self, session: aiohttp.ClientSession, url: URL, hosts: Collection[str]
    ) -> Fetched:
        """Request the URL and each redirect, checking every host, and return the final page."""
        host = url.raw_host or ""
        for _ in range(MAX_REDIRECTS + 1):
            if not may_fetch(url, hosts):
                raise UserError("follow.sent_elsewhere", host=host, value=str(url)[:100])
            target = URL(self._stand_in + url.raw_path_qs, encoded=True) if self._stand_in else url
            headers = {"Host": url.raw_host or "", "User-Agent": _user_agent()}
            async with session.get(target, headers=headers, allow_redirects=False) as answer:
                if answer.status == HTTPStatus.OK:
                    return Fetched(url, await _limited_body(answer), answer.charset)
                if answer.status not in _REDIRECTS:
                    raise _explained(answer.status, host)
                url = url.join(URL(answer.headers.get("Location", "")))
        raise UserError("follow.redirects", host=host)


def _explained(status: int, host: str) -> UserError:
    """Return the error to show for an HTTP status: page gone, passing trouble or refusal."""
    if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        return UserError("follow.not_found", host=host)
    is_passing = status >= 500 or status in (
        HTTPStatus.REQUEST_TIMEOUT,
        HTTPStatus.TOO_MANY_REQUESTS,
    )
    key = "follow.unreachable" if is_passing else "follow.refused"
    return UserError(key, host=host, reason=f"HTTP {status}")


@cache
def _user_agent() -> str:
    """Return the User-Agent header that names the bot.

    Some of HalSail's servers are reported to refuse any form but `Mozilla/5.0 (name)`.
    """
    return f"Mozilla/5.0 (fleetodds/{version('fleetodds')}; a sailing club's Discord bot)"


async def _limited_body(answer: aiohttp.ClientResponse) -> bytes:
    """Download and return a response's body. Refuse it once it passes an upload's size limit."""
    body = bytearray()
    async for chunk in answer.content.iter_chunked(65536):
        body += chunk
        check_size(len(body))
    return bytes(body)
