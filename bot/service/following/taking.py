"""Taking in one course's edition: what is beyond doubt is saved once two reads agree."""

import datetime as dt
from typing import TypeVar, get_args

from bot.importers.source import FaultReason
from bot.service.context import Context
from bot.service.following import dating, waiting
from bot.service.following.disputes import History, Referee, agrees
from bot.service.following.reading import Edition, Listed, digest, title_in
from bot.service.following.sifting import Sieve, Trial
from bot.service.importing import uploads
from bot.service.notices import wording_of
from bot.text import Text
from storage.follows import Follow, Problem, Progress

T = TypeVar("T")
STILL_NEWS = dt.timedelta(days=14)


def note_read(
    context: Context, follow: Follow, edition: Edition, progress: Progress
) -> tuple[list[Listed], bool]:
    """The races that need not wait, and whether the previous read had just the same."""
    dating.settle_reading(context, follow, edition)
    dating.note_calendar(context, follow, edition, progress)
    _follow_renumbering(edition, progress)
    dating.note_sightings(context, edition, progress)
    days = dating.days_written(context, follow, [race.race.date for race in edition.races])
    listed = {race.key: race.digest for race in edition.races}
    if listed.keys() - progress.listed.keys():
        latest = max(days, default=edition.source.published) or dt.date.min
        follow.quiet_days = 0
        follow.raced |= bool(progress.read_at) or abs(context.today - latest) <= dating.JUST_SAILED
    ready = waiting.ready(context, edition, progress)
    read = digest(sorted(edition.digests(ready)), _faults(edition))
    confirmed = read == progress.digest
    progress.read_at = context.now
    progress.digest = read
    progress.listed = listed
    progress.listed_days = days
    return ready, confirmed


def _follow_renumbering(edition: Edition, progress: Progress) -> None:
    """What is known of a race moves to its new key, and leaves its old one to a new race."""
    moves = edition.renumbered(progress.listed)
    for key in (moves.keys() & progress.stored.keys()) - set(moves.values()):
        progress.stored[f"{key}\n{progress.stored[key]}"] = progress.stored[key]  # it has vanished
    progress.listed = _moved(progress.listed, moves)
    progress.listed |= {race.key: race.digest for race in edition.races if race.key in moves}
    progress.stored = _moved(progress.stored, moves)
    progress.sightings = _moved(progress.sightings, moves)


def _moved(by_key: dict[str, T], moves: dict[str, str]) -> dict[str, T]:
    touched = {*moves, *moves.values()}
    staying = {key: each for key, each in by_key.items() if key not in touched}
    return staying | {key: by_key[was] for key, was in moves.items() if was in by_key}


async def take_in(
    context: Context, follow: Follow, edition: Edition, progress: Progress, ready: list[Listed]
) -> None:
    """An edition is looked at again when an admin has done something, such as an undo."""
    history = await History.of(context)
    state = digest(progress.digest, history.admins_work, context.settings.weekday)
    if progress.held:  # tomorrow, a race may no longer lie in the future
        state += str(context.today)
    if state == progress.handled:
        return
    sieve = Sieve(context, follow, edition, progress)
    trial = await sieve.unattended(ready, Referee(context, history, follow, progress))
    problems = [*sieve.problems, *_unreadable(edition, progress)]
    if trial:
        digests = edition.digests(sieve.passed)
        # Otherwise an undo would at once be followed by a fetch of all that is not a race.
        new_or_dated = any(not c.before or c.before.date != c.after.date for c in trial.plan.races)
        if digests - progress.taken or new_or_dated:
            await uploads.save(context, trial.draft, trial.plan)
        progress.taken = digests | (progress.taken & edition.digests(edition.races))
        problems += _undated(context, edition, progress, trial)
        _note_stored(context, progress, trial)
    seasons = {change.after.season for change in trial.plan.races} if trial else set()
    problems += _vanished(context, edition, progress, seasons)
    in_dispute = {mark for problem in problems for mark in problem.marks or ()}
    progress.seen |= {race.digest for race in sieve.passed} - in_dispute
    progress.held = problems
    progress.handled = state


def _note_stored(context: Context, progress: Progress, trial: Trial) -> None:
    listed = set(progress.listed.values())
    progress.as_taken = {key: each for key, each in progress.as_taken.items() if key in listed}
    for change in trial.plan.races:
        if agrees(change):
            progress.agreed[change.after.id] = context.results.revision
        for race in trial.listed.get(change.after.id, ()):
            progress.stored[race.key] = change.after.id
            progress.as_taken[race.digest] = change.after.id
            if change.after.date and race.key in progress.sightings:
                progress.sightings[race.key].used = True


def _faults(edition: Edition) -> list[tuple[str, str]]:
    skipped = edition.source.skipped
    return [(each.reason, each.what) for each in skipped if each.reason in get_args(FaultReason)]


def _unreadable(edition: Edition, progress: Progress) -> list[Problem]:
    """Races that the reader has left out."""
    return [
        Problem(
            message="notice.unreadable",
            scope=edition.scope,
            items=[what],
            cause=wording_of(Text(f"skipped.{reason}", what=[what])),
            marks=[digest(what)],
        )
        for reason, what in _faults(edition)
        if digest(what) not in progress.seen
    ]


def _undated(context: Context, edition: Edition, progress: Progress, trial: Trial) -> list[Problem]:
    """New races whose day is not clear. They count, but get no post."""
    titles = [
        race.title
        for change in trial.plan.races
        if not change.after.date and not change.after.race.void
        for race in trial.listed.get(change.after.id, ())[:1]
        if (sighting := progress.sightings.get(race.key)) and context.now - sighting.by < STILL_NEWS
    ]
    return [Problem(message="notice.no_day", scope=edition.scope, items=titles)] if titles else []


def _vanished(
    context: Context, edition: Edition, progress: Progress, seasons: set[int]
) -> list[Problem]:
    """Stored races that the site no longer lists, unless a later series has taken their page."""
    titles = {race.series.title for race in edition.races}
    has_classes = len(edition.feeds) > 1
    still_there = {race_id for key, race_id in progress.stored.items() if key in progress.listed}
    gone = {}
    for key, race_id in list(progress.stored.items()):
        if key in progress.listed:
            continue
        replaced = titles and title_in(key) not in titles and not has_classes
        renamed = race_id in still_there and not has_classes
        race = context.records.races.get(race_id)
        last_seasons = race and race.season < min(seasons, default=0)
        if replaced or renamed or last_seasons or not race or digest(key, race_id) in progress.seen:
            del progress.stored[key]
        elif not race.void and not _faults(edition):
            gone[digest(key, race_id)] = f"{race.label} {race.date or ''}".strip()
    items = list(dict.fromkeys(gone.values()))
    problem = Problem(message="notice.races_vanished", scope=edition.scope, items=items)
    return [problem.model_copy(update={"marks": list(gone)})] if gone else []
