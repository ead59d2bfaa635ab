"""What an upload would change, and what is still to be settled."""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence

from bot.present.card import Card
from bot.present.common import podium
from bot.present.results import outcome
from bot.present.voice import Markup, Voice
from bot.service.importing.draft import Question
from bot.service.importing.plan import Plan, RaceChange
from model.results import Race

MAX_PODIUMS = 4  # beyond this many new races, a list of winners is only noise


def preview_card(say: Voice, plan: Plan, options: bool = False) -> Card:
    """With `options`, each question lists the terminal options that answer it."""
    card = Card(say("preview.title"))
    card.add(
        *(line for question in plan.questions for line in question_lines(say, question, options))
    )
    if options and plan.proposals:
        card.add(say("preview.accept_matches"))
    if plan.blocked:  # the rest depends on the answers
        return card
    seasons: dict[tuple[str, int], list[RaceChange]] = defaultdict(list)
    for change in plan.races:
        seasons[change.after.course, change.after.season].append(change)
    for (course, season), changes in seasons.items():
        card.add(*_season_lines(say, course, season, changes))
    if plan.read_as:
        card.add(
            say(
                "preview.read_as", names=[f"{name} → {boat}" for name, boat in plan.read_as.items()]
            )
        )
    if plan.new_boats:
        card.add(say("preview.new_boats", count=len(plan.new_boats), boats=plan.new_boats))
    if plan.unknown_codes:
        card.add(say("preview.unknown_codes", codes=plan.unknown_codes))
    skipped = defaultdict(list)
    for reason, what in plan.skipped:
        skipped[reason].append(what)
    card.add(*(say(f"skipped.{reason}", what=found) for reason, found in skipped.items()))
    if any(not change.after.date for change in plan.races):
        card.add(say("preview.undated"))
    if plan.races and not plan.edit:
        card.add(say("preview.nothing"))
    return card


def question_lines(say: Voice, question: Question, options: bool) -> Iterator[str]:
    yield say("preview.question" if question.blocking else "preview.doubt", text=question.text)
    if options:
        for choice in question.choices:
            answer = shlex.quote(question.written(choice.value))
            yield f"    --{question.option} {answer}  ({say.say(choice.label)})"
        if question.free_text:
            yield f"    --{question.option} {shlex.quote(question.written('...'))}"


def _season_lines(
    say: Voice, course: str, season: int, changes: Sequence[RaceChange]
) -> Iterator[str]:
    new = [change.after for change in changes if not change.before]
    changed = [(c.before, c.after) for c in changes if c.before and not c.is_same]
    yield say(
        "preview.course",
        course=course,
        season=season,
        new=len(new),
        changed=len(changed),
        same=len(changes) - len(new) - len(changed),
    )
    if len(new) > MAX_PODIUMS:
        yield say("preview.new_races", races=[say.race(race) for race in new])
    else:
        for race in new:
            yield say("preview.new_race", race=say.race(race), count=len(race.places))
            yield from podium(say, race)[:3]
    for before, after in changed:
        yield say(
            "preview.changed_race",
            race=say.race(after),
            changes=list(_differences(say, before, after)),
        )
    if void := [say.race(change.after) for change in changes if change.after.void]:
        yield say("preview.void", races=void)


def _differences(say: Voice, before: Race, after: Race) -> Iterator[Markup]:
    if (before.date, before.label) != (after.date, after.label):
        yield say("preview.was", race=say.race(before))
    old, new = ({row.boat: row for row in race.results} for race in (before, after))
    old_places = before.places
    new_places = after.places
    for boat in sorted(old.keys() | new.keys()):
        was = old.get(boat)
        now = new.get(boat)
        # A boat that only moves up because another's time changed is not news.
        if (
            not was
            or not now
            or (was.code, was.seconds) != (now.code, now.seconds)
            or (now.seconds is None and old_places.get(boat) != new_places.get(boat))
        ):
            ends = (
                outcome(say, row, places.get(boat)) if row else say("preview.absent")
                for row, places in ((was, old_places), (now, new_places))
            )
            yield say("preview.row", boat=boat, was=next(ends), now=next(ends))


def saved_card(say: Voice, plan: Plan) -> Card:
    card = Card()
    new = sum(not change.before for change in plan.races)
    changed = sum(not change.is_same for change in plan.races) - new
    card.add(
        say("preview.saved", new=new, changed=changed) if plan.edit else say("preview.nothing")
    )
    card.add(
        *(
            say("preview.merge_hint", boat=q.subject, other=q.choices[0].value)
            for q in plan.questions
        )
    )
    return card
