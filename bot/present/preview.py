"""What an upload would change, and what is still to be settled."""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence

from bot.present.card import Card
from bot.present.common import podium
from bot.present.results import differences
from bot.present.voice import Voice
from bot.service.importing.plan import BoatInRace, Plan
from bot.service.importing.questions import Question
from bot.service.results.changes import RaceChange

MAX_PODIUMS = 4  # beyond this many new races, a list of winners is only noise


def preview_card(say: Voice, plan: Plan, options: bool = False) -> Card:
    """With `options`, each question lists the terminal options that answer it."""
    card = Card(say("preview.title"))
    if plan.removed and not plan.blocked:
        races = {each.race.id for each in plan.removed}
        heading = say("preview.removes", count=len(plan.removed), races=len(races))
        card.add(heading, *_boats_in_races(say, plan.removed))
    card.add(*_unknown_columns(say, plan))
    card.add(*open_questions(say, plan, options))
    if plan.blocked:  # the rest depends on the answers
        return card
    card.add(*_duplicate_lines(say, plan, options))
    seasons: dict[tuple[str, str], list[RaceChange]] = defaultdict(list)
    for change in plan.races:
        course = change.after.course
        seasons[course.name, course.season_name(change.after.season)].append(change)
    for (name, season), changes in seasons.items():
        card.add(*_season_lines(say, name, season, changes))
    card.add(*_notes(say, plan))
    if plan.unlisted:
        heading = say("preview.unlisted", count=len(plan.unlisted))
        card.add(heading, *_boats_in_races(say, plan.unlisted))
    skipped = defaultdict(list)
    for reason, what in plan.skipped:
        skipped[reason].append(what)
    card.add(*(say(f"skipped.{reason}", what=found) for reason, found in skipped.items()))
    if any(not change.after.date for change in plan.races):
        card.add(say("preview.undated"))
    if plan.races and not plan.records:
        card.add(say("preview.nothing"))
    return card


def _unknown_columns(say: Voice, plan: Plan) -> Iterator[str]:
    """Yield the headings that the questions are about, each with a few of its values."""
    if plan.columns:
        yield say("preview.unknown_columns")
    for column in plan.columns:
        if column.heading and column.examples:
            yield say("preview.column", heading=column.heading, examples=column.examples)


def open_questions(say: Voice, plan: Plan, options: bool) -> Iterator[str]:
    """While any blocks saving, only those."""
    for question in plan.questions:
        if question.blocking or not (plan.blocked or question.bulk == "duplicates"):
            yield say(
                "preview.question" if question.blocking else "preview.doubt", text=question.text
            )
            if options:
                yield from _options(say, question)
    if options and plan.answerable_at_once("matches"):
        yield say("preview.accept_matches")


def _options(say: Voice, question: Question) -> Iterator[str]:
    def option(value: str) -> str:
        written = f"{question.subject}={value}" if question.subject else value
        return f"    --{question.option} {shlex.quote(written)}"

    for choice in question.choices:
        yield f"{option(choice.value)}  ({say.say(choice.label)})"
    if question.free_text:
        yield option("...")


def _duplicate_lines(say: Voice, plan: Plan, options: bool) -> Iterator[str]:
    if duplicates := plan.answerable_at_once("duplicates"):
        yield say("preview.duplicates", count=len(duplicates))
        yield from (say.say(question.text) for question in duplicates)
        yield say("preview.merge_duplicates") if options else ""


def _boats_in_races(say: Voice, lines: Sequence[BoatInRace]) -> Iterator[str]:
    races = defaultdict(list)
    for boat, race in lines:
        races[boat].append(say.race(race))
    return (say("results.row", boat=boat, outcome=listed) for boat, listed in races.items())


def _notes(say: Voice, plan: Plan) -> Iterator[str]:
    if plan.new_series:
        yield say("preview.new_series", names=[series.name for series in plan.new_series])
    for courses in plan.new_siblings:
        yield say("preview.siblings", courses=courses)
    for race, _, cause in plan.held:
        if cause:
            yield say("follow.left_out", items=[race.title], cause=cause)
    if plan.read_as:
        names = [f"{name} → {boat}" for name, boat in plan.read_as.items()]
        yield say("preview.read_as", names=names)
    if plan.new_boats:
        yield say("preview.new_boats", count=len(plan.new_boats), boats=plan.new_boats)
    for boat in plan.relisted:
        yield say("preview.relisted", boat=boat.name, details=[*boat.helms, *boat.sails])
    if races := [say.race(race) for race in plan.races_unlisted]:
        yield say("preview.races_unlisted", count=len(races), races=races)
    if plan.edits_kept:
        yield say("preview.edits_kept", races=[say.race(race) for race in plan.edits_kept])
    if plan.unknown_codes:
        yield say("preview.unknown_codes", codes=plan.unknown_codes)


def _season_lines(
    say: Voice, course: str, season: str, changes: Sequence[RaceChange]
) -> Iterator[str]:
    new = [change.after for change in changes if not change.before]
    changed = [(c.before, c.after) for c in changes if c.before and not c.is_same]
    same = len(changes) - len(new) - len(changed)
    counts = {"new": len(new), "changed": len(changed), "same": same}
    yield say("preview.course", course=course, season=season, **counts)
    if len(new) > MAX_PODIUMS:
        yield say("preview.new_races", races=[say.race(race) for race in new])
    else:
        for race in new:
            yield say("preview.new_race", race=say.race(race), count=len(race.places))
            yield from podium(say, race)[:3]
    for before, after in changed:
        yield say("preview.changed_race", race=say.race(after))
        yield from differences(say, before, after)
    if void := [say.race(change.after) for change in changes if change.after.race.void]:
        yield say("preview.void", races=void)


def saved_card(say: Voice, plan: Plan) -> Card:
    card = Card()
    new = sum(not change.before for change in plan.races)
    changed = sum(not change.is_same for change in plan.races) - new
    saved = say("preview.saved", new=new, changed=changed)
    card.add(saved if plan.records else say("preview.nothing"))
    boats = (question for question in plan.questions if question.option == "boat-is")
    card.add(*(say("preview.merge_hint", boat=q.subject, other=q.choices[0].value) for q in boats))
    return card
