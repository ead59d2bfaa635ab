"""Stored races and the log of changes."""

from collections.abc import Iterator, Sequence
from zoneinfo import ZoneInfo

from bot.present.card import Card
from bot.present.common import duration
from bot.present.voice import Markup, Voice
from bot.service.admin.editing import Wanted
from bot.service.results.changes import RaceChange
from bot.service.results.sheet import RaceSheet
from model.finishing import all_timed
from model.records import Result, Stamp
from storage.changes import Change

CHANGES_SHOWN = 10


def outcome(say: Voice, row: Result, place: int | None) -> Markup:
    parts = [
        say("place", place=place) if place else "",
        say.show(row.code),
        duration(say, row.seconds) if row.seconds else "",
    ]
    return Markup(" ".join(filter(None, parts)))


def differences(say: Voice, before: RaceSheet, after: RaceSheet) -> Iterator[Markup]:
    """A line for each. A boat that only moves up because another's time changed is not news."""
    if (before.date, before.label) != (after.date, after.label):
        yield say("preview.was", race=say.race(before))
    old = before.results
    new = after.results
    timed = all_timed(new.values()) and before.codes_and_times != after.codes_and_times
    for boat in dict.fromkeys(name for sheet in (after, before) for name, _ in sheet.lines):
        was = old.get(boat)
        now = new.get(boat)
        moved = before.places.get(boat) != after.places.get(boat) and not timed
        if not was or not now or moved or (was.code, was.seconds) != (now.code, now.seconds):
            yield say(
                "preview.row",
                boat=boat,
                was=_result(say, before, boat),
                now=_result(say, after, boat),
            )


def _result(say: Voice, sheet: RaceSheet, boat: str) -> Markup:
    if boat not in sheet.results:
        return say("preview.absent")
    return outcome(say, sheet.results[boat], sheet.places.get(boat))


def edited_card(say: Voice, change: RaceChange, wanted: Wanted) -> Card:
    card = Card()
    card.add(
        say("edit.done", race=change.after),
        *differences(say, change.before or change.after, change.after),
        "" if wanted.points is None else say("edit.points", boat=wanted.boat, points=wanted.points),
    )
    card.add(say("edit.kept"))
    return card


def _stamp(say: Voice, stamp: Stamp, zone: ZoneInfo) -> Markup:
    return say("change.stamp", who=stamp.by.name, when=stamp.at.astimezone(zone))


def races_card(say: Voice, races: Sequence[RaceSheet], zone: ZoneInfo) -> Card:
    card = Card()
    for sheet in races:
        saved = sheet.race.saved
        card.add(
            say("results.race", race=sheet),
            say("results.void") if sheet.race.void else "",
            say("results.saved_by", stamp=_stamp(say, saved, zone)) if saved else "",
            *(
                say("results.row", boat=boat, outcome=_result(say, sheet, boat))
                for boat, _ in sheet.lines
            ),
        )
    return card


def season_card(
    say: Voice, races: Sequence[RaceSheet], changes: Sequence[Change], zone: ZoneInfo
) -> Card:
    card = Card(say("results.title", season=races[0].course.season_name(races[0].season)))
    for course in dict.fromkeys(race.course for race in races):
        lines = (
            say(
                "results.void_line" if sheet.race.void else "results.line",
                race=say.race(sheet),
                count=len(sheet.places),
            )
            for sheet in reversed(races)
            if sheet.course == course
        )
        card.add(say("bold", value=course.name), *lines)
    latest = changes[:CHANGES_SHOWN]
    card.add(say("results.history"), *(change_line(say, change, zone) for change in latest))
    return card


def change_line(say: Voice, change: Change, zone: ZoneInfo) -> Markup:
    what = say(f"change.{change.kind}", subject=change.subject)
    line = say("change.line", number=change.id, what=what, stamp=_stamp(say, change.made, zone))
    if change.undone:
        return say("change.undone", line=line, stamp=_stamp(say, change.undone, zone))
    return line


def undo_card(say: Voice, change: Change, races: Sequence[RaceChange], zone: ZoneInfo) -> Card:
    """What an undo would take back."""
    card = Card(say("change.ask"))
    card.add(change_line(say, change, zone))
    gone = [before for before, after in races if before and not after.results]
    if gone:
        card.add(say("change.removes", count=len(gone)), *(say.show(race) for race in gone))
    for before, after in races:
        if before and after.results and not RaceChange(before, after).is_same:
            card.add(say("results.race", race=after), *differences(say, before, after))
    return card
