"""Stored races and the log of changes."""

import datetime as dt
import re
from collections.abc import Sequence
from zoneinfo import ZoneInfo

from bot.present.card import Card
from bot.present.common import duration
from bot.present.voice import Markup, Voice
from bot.service.admin.results import in_finishing_order
from model.results import Race, Result
from storage.changes import Change


def outcome(say: Voice, row: Result, place: int | None) -> Markup:
    parts = [
        say("place", place=place) if place else "",
        say.show(row.code),
        duration(say, row.seconds) if row.seconds else "",
    ]
    return Markup(" ".join(filter(None, parts)))


def _who(actor: str) -> str:
    """The name without the Discord id that is stored beside it."""
    return re.sub(r" \(\d+\)$", "", actor)


def _moment(stamp: str, zone: ZoneInfo) -> dt.datetime:
    return dt.datetime.fromisoformat(stamp).astimezone(zone)


def races_card(say: Voice, races: Sequence[Race], zone: ZoneInfo) -> Card:
    card = Card()
    for race in races:
        places = race.places
        card.add(
            say("results.race", race=race),
            say("results.void") if race.void else "",
            say("results.saved_by", who=_who(race.saved_by), when=_moment(race.saved_at, zone)),
            *(
                say("results.row", boat=row.boat, outcome=outcome(say, row, places.get(row.boat)))
                for row in in_finishing_order(race)
            ),
        )
    return card


def season_card(
    say: Voice, races: Sequence[Race], changes: Sequence[Change], zone: ZoneInfo
) -> Card:
    card = Card(say("results.title", season=races[0].season))
    for course in dict.fromkeys(race.course for race in races):
        lines = (
            say(
                "results.void_line" if race.void else "results.line",
                race=say.race(race),
                count=len(race.places),
            )
            for race in reversed(races)
            if race.course == course
        )
        card.add(say("bold", value=course), *lines)
    card.add(say("results.history"), *(change_line(say, change, zone) for change in changes))
    return card


def change_line(say: Voice, change: Change, zone: ZoneInfo) -> Markup:
    what = say(f"change.{change.kind}", subject=change.subject)
    line = say(
        "change.line", what=what, who=_who(change.made_by), when=_moment(change.made_at, zone)
    )
    if not change.undone_at:
        return line
    return say(
        "change.undone",
        line=line,
        who=_who(change.undone_by or ""),
        when=_moment(change.undone_at, zone),
    )
