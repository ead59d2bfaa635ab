"""Stored races and the log of changes."""

from collections.abc import Iterator, Sequence
from zoneinfo import ZoneInfo

from bot.present.card import Card
from bot.present.common import duration
from bot.present.voice import Markup, Voice
from bot.service.admin.editing import Edited, Wanted
from bot.service.admin.undoing import Step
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


def edited_card(say: Voice, edited: Edited, wanted: Wanted) -> Card:
    """Return the reply to an edit, with what changed in each scoring of the start."""
    card = Card()
    card.add(
        say("edit.done", race=edited.after),
        *differences(say, edited.before or edited.after, edited.after),
        "" if wanted.points is None else say("edit.points", boat=wanted.boat, points=wanted.points),
    )
    for before, after in edited.other_scorings:
        card.add(say("edit.also", race=after), *differences(say, before or after, after))
    for race in edited.still_unplaced:
        card.add(say("edit.still_unplaced", boat=wanted.boat, race=race))
    card.add(say("edit.kept"))
    return card


def voided_card(say: Voice, scorings: Sequence[RaceSheet], restored: bool) -> Card:
    """Return the reply to voiding or restoring a start, with a line for each scoring of it."""
    card = Card()
    key = "results.restored" if restored else "results.voided"
    card.add(*(say(key, race=race) for race in scorings))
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


def step_card(say: Voice, step: Step, heading: Markup) -> Card:
    """What looks different after an undo or a redo."""
    found = step.differences
    card = Card()
    card.add(heading)
    gone = [before for before, after in found.races if before and not after.results]
    listed = {
        "change.removes": gone,
        "change.adds": [after for before, after in found.races if not before],
        "change.voids": found.voided,
        "change.restores": found.restored,
    }
    for key, races in listed.items():
        if races:
            card.add(say(key, count=len(races)), *map(say.show, races))
    for before, after in found.races:
        if before and after.results:
            card.add(say("results.race", race=after), *differences(say, before, after))
    card.add(
        *(say("change.becomes", was=[was], now=[now]) for was, now in found.courses),
        *(say("change.becomes", was=was, now=now) for was, now in found.boats),
        say("change.tables", names=list(dict.fromkeys(found.tables))) if found.tables else "",
    )
    if len(card.sections) == 1:
        card.add(say("change.same_results"))
    return card


def undo_card(say: Voice, step: Step, zone: ZoneInfo) -> Card:
    """Asks whether to take a change back."""
    card = step_card(say, step, change_line(say, step.change, zone))
    card.title = say("change.ask")
    return card


def taken_card(say: Voice, step: Step, change: Change, zone: ZoneInfo) -> Card:
    """Says that a change has been undone or redone."""
    line = change_line(say, change, zone)
    return step_card(say, step, line if change.undone else say("change.redone", line=line))
