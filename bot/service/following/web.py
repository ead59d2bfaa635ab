"""The only code that talks to Manage2Sail."""

import json
import re
from importlib.metadata import version

import aiohttp
from yarl import URL

from bot.importers.source import MAX_FILE_BYTES
from bot.names import tidy
from bot.text import UserError
from storage.follows import FollowedClass

ORIGINS = ("https://www.manage2sail.com", "https://manage2sail.com")
MAX_REDIRECTS = 3
MAX_CLASSES = 40
_GUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
_LINK = re.compile(
    r"<?(?:https?://)?(?:www\.)?manage2sail\.com/(?:[a-z]{2}(?:-[a-z]{2})?/)?event/([\w-]{1,100})(?:[/?#>].*)?",
    re.IGNORECASE,
)


def event_alias(link: str) -> str:
    """The event's id or alias. Nothing else in the link is used."""
    match = _LINK.fullmatch(link.strip())
    if not match:
        raise UserError("follow.bad_link")
    return match[1]


class Web:
    """`origins` and `timeout_seconds` are for tests; no setting or option reaches them."""

    def __init__(self, origins: tuple[str, ...] = ORIGINS, timeout_seconds: float = 30) -> None:
        self._origins = [URL(origin) for origin in origins]
        self._timeout = aiohttp.ClientTimeout(total=timeout_seconds)

    async def event(self, alias: str) -> tuple[str, list[FollowedClass]]:
        """The event's id and its classes."""
        page = await self._get(f"/en-US/event/{alias}")
        event_id = re.search(rf"SailingInfo\.eventId\s*=\s*['\"]({_GUID})", page)
        data = re.search(r"boostrapedResourceData\s*=\s*(?=\{)", page)
        if not event_id or not data:
            raise UserError("follow.no_classes")
        try:
            regattas = json.JSONDecoder().raw_decode(page, data.end())[0]["Regatta"]
            classes = [
                FollowedClass(id=each["Id"], name=tidy(each["Name"])[:100]) for each in regattas
            ]
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise UserError("follow.no_classes") from None
        if not classes or not all(re.fullmatch(_GUID, each.id) for each in classes):
            raise UserError("follow.no_classes")
        if len(classes) > MAX_CLASSES:
            raise UserError("follow.too_many_classes", limit=MAX_CLASSES)
        return event_id[1], classes

    async def class_results(self, event_id: str, class_id: str) -> str:
        return await self._get(f"/api/event/{event_id}/regattaresult/{class_id}")

    async def _get(self, path: str) -> str:
        url = self._origins[0].with_path(path)
        agent = f"fleetodds/{version('fleetodds')} (a sailing club's Discord bot)"
        try:
            async with aiohttp.ClientSession(
                timeout=self._timeout, headers={"User-Agent": agent}
            ) as session:
                for _ in range(MAX_REDIRECTS + 1):
                    async with session.get(url, allow_redirects=False) as response:
                        if response.status == 200:
                            return await _limited_text(response)
                        url = url.join(URL(response.headers.get("Location", "")))
                        if (
                            response.status not in (301, 302, 303, 307, 308)
                            or url.origin() not in self._origins
                        ):
                            break
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            raise UserError("follow.unreachable", reason=type(error).__name__) from error
        raise UserError("follow.unreachable", reason=f"HTTP {response.status}")


async def _limited_text(response: aiohttp.ClientResponse) -> str:
    body = bytearray()
    async for chunk in response.content.iter_chunked(65536):
        body += chunk
        if len(body) > MAX_FILE_BYTES:
            raise UserError("file.too_big", megabytes=MAX_FILE_BYTES // 10**6)
    return body.decode("utf-8-sig")
