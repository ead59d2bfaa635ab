"""What a followed site lists: a Manage2Sail event's classes, and a HalSail club's series."""

import json
import re
from typing import NamedTuple

from bot.names import MAX_NAME_LENGTH, tidy
from bot.readers import decode
from bot.readers.source import Source
from bot.text import UserError

MAX_LISTED = 2000
MAX_CLASSES = 40
_GUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
_FORWARDING_SCRIPT = re.compile(
    r"""\burl\s*=\s*["'][^"']{0,200}/Result/Public/([0-9]{1,12})\b""", re.IGNORECASE
)


class EventClass(NamedTuple):
    """One class of a Manage2Sail event."""

    id: str
    name: str
    cancelled: bool
    has_results: bool


class Event(NamedTuple):
    """A Manage2Sail event, as its page describes it."""

    id: str
    classes: list[EventClass]


class ListedSeries(NamedTuple):
    """One series in a HalSail club's menus."""

    id: str
    fleet: str
    name: str


def read_class(data: bytes, name: str, charset: str | None = None) -> Source:
    """Return the races in Manage2Sail's JSON for one class, using `name` as the class's name."""
    from bot.readers.formats.manage2sail import read_manage2sail
    from bot.readers.review import reviewed

    return reviewed(read_manage2sail(decode(data, charset=charset), name))


def read_event(data: bytes, charset: str | None = None) -> Event:
    """Return a Manage2Sail event's id and classes, from its web page, or raise `UserError`."""
    page = decode(data, charset=charset)
    event_id = re.search(rf"SailingInfo\.eventId\s*=\s*['\"]({_GUID})", page)
    resources = re.search(r"boostrapedResourceData\s*=\s*(?=\{)", page)
    if not event_id or not resources:
        raise UserError("follow.no_classes")
    try:
        regattas = json.JSONDecoder().raw_decode(page, resources.end())[0]["Regatta"]
        classes = [
            EventClass(
                regatta["Id"],
                tidy(regatta["Name"])[:MAX_NAME_LENGTH],
                cancelled=bool(regatta.get("IsCancelled")),
                has_results=bool(regatta.get("HasResults")) and not regatta.get("IsCancelled"),
            )
            for regatta in regattas
            if re.fullmatch(_GUID, regatta["Id"])
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise UserError("follow.no_classes") from None
    if not classes:
        raise UserError("follow.no_classes")
    if len(classes) > MAX_CLASSES:
        raise UserError("follow.too_many_classes", limit=MAX_CLASSES)
    return Event(event_id[1], classes)


def read_shell(data: bytes, charset: str | None = None) -> list[ListedSeries]:
    """Return the series that are listed in the menus of a HalSail club's results page.

    One menu holds the fleets, and a menu with the id `dd{fleet}` holds each fleet's series.
    """
    from bot.readers.markup import attribute, parse_page, text_of

    page = parse_page(decode(data, charset=charset))
    fleets = {attribute(o, "value"): text_of(o) for o in page.css("#ddRacingClasses option")}
    listed = {}
    for menu in page.css("select.ddsery"):
        fleet = fleets.get(attribute(menu, "id").removeprefix("dd"), "")
        for option in menu.css("option"):
            series_id = attribute(option, "value")
            if re.fullmatch(r"[0-9]{1,12}", series_id):
                listed[series_id] = ListedSeries(series_id, fleet, text_of(option))
    return list(listed.values())[:MAX_LISTED]


def read_opening_series(data: bytes, charset: str | None = None) -> str:
    """Return the id of the series that a HalSail club's, fleet's or event's page shows first."""
    page = decode(data, charset=charset)
    if forwarded := _FORWARDING_SCRIPT.search(page):
        return forwarded[1]
    if listed := read_shell(data, charset):
        return listed[0].id
    raise UserError("follow.no_series")
