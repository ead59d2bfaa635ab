"""The pickers' scores, worked out from the results each time, so that corrections reach them."""

import datetime as dt
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

from bot.service.context import Context
from bot.service.picks.duels import DuelView, as_they_stand
from bot.service.picks.playing import A_SEASON
from bot.service.results.club import CourseResults
from storage import picks
from storage.picks import Duel, Pick


class Settled(NamedTuple):
    """A duel whose results are in."""

    view: DuelView
    sides: dict[int, int]  # by member: the last pick that was made in time
    late: set[int]  # members who picked, or changed their pick, after that


class Picker(NamedTuple):
    """A line in the table."""

    rank: int
    user_id: int
    name: str
    points: int
    right: int
    picks: int  # in duels that had a winner


@dataclass(frozen=True)
class Scores:
    """The settled picks, and the table that they give."""

    settled: Sequence[Settled]
    pickers: Sequence[Picker]  # best first

    @property
    def lead(self) -> int:
        """Return the members' points, less those that the odds expected their picks to score."""
        expected = sum(view.par * len(sides) for view, sides in self._with_a_winner)
        return round(sum(picker.points for picker in self.pickers) - expected)

    @property
    def is_beyond_luck(self) -> bool:
        """Return whether the members are further ahead of the odds, or behind, than luck explains.

        That is over two standard deviations. Picks in one duel win or lose together, and opposite
        picks cancel out.
        """
        variance = 0.0
        for view, sides in self._with_a_winner:
            votes = Counter(sides.values())
            first, second = view.duel.percents
            swing = votes[0] * second - votes[1] * first  # between the duel's two outcomes
            variance += swing**2 * (first / 100) * (second / 100)
        return abs(self.lead) > 2 * sqrt(variance)

    @property
    def _with_a_winner(self) -> list[tuple[DuelView, dict[int, int]]]:
        """Return the duels that had a winner, each with the side that each member picked."""
        return [(view, sides) for view, sides, _ in self.settled if view.winner is not None]

    def latest(self, course: CourseResults) -> list[Settled]:
        """Return the duels that the course's most recent race with duels has settled."""
        own = [settled for settled in self.settled if settled.view.course is course]
        return [settled for settled in own if settled.view.race is own[-1].view.race]


async def of_seasons(context: Context, seasons: Mapping[CourseResults, int]) -> Scores:
    """Return the pickers' scores over these courses, in the season that is given for each."""
    since = dt.date(min(seasons.values()), 1, 1)
    return await _scores(context, since, lambda view: view.season == seasons.get(view.course))


async def of_season_until(
    context: Context, courses: Sequence[CourseResults], last_day: dt.date
) -> Scores:
    """Return the scores on these courses as they stood on a day, in the season of that day."""

    def is_wanted(view: DuelView) -> bool:
        """Return whether the duel is of these courses and that season, and was sailed by then."""
        day = view.race.date if view.race else None
        is_of_the_season = view.season == view.course.course.season_of(last_day)
        return view.course in courses and is_of_the_season and day is not None and day <= last_day

    return await _scores(context, last_day - A_SEASON, is_wanted)


async def _scores(
    context: Context, since: dt.date, is_wanted: Callable[[DuelView], bool]
) -> Scores:
    """Return the pickers' scores in the wanted duels that were set since that day."""

    def sailed(duels: Sequence[Duel]) -> list[DuelView]:
        """Return the wanted duels that a race of their own season has settled.

        Those that were set after a season's last race are never settled.
        """
        views = filter(is_wanted, as_they_stand(context, duels))
        return [view for view in views if view.race and view.race.season == view.season]

    club_id = context.club.id
    async with context.database.read() as sql:
        views = await context.compute(sailed, await picks.duels_since(sql, club_id, since))
        made = await picks.picks_in(sql, club_id, [view.duel for view in views])
        names = await picks.names(sql, club_id)
    settled = await context.compute(_settle, views, made, context.settings.zone)
    return Scores(settled, await context.compute(_table, settled, names))


def _settle(views: Sequence[DuelView], made: Sequence[Pick], zone: dt.tzinfo) -> list[Settled]:
    """Return each duel with the members' last picks before its deadline, and who was late."""
    settled = {view.duel.id: Settled(view, {}, set()) for view in views}
    deadlines = {view.duel.id: view.deadline(zone) for view in views}
    for duel_id, user_id, side, made_at in made:
        if made_at < deadlines[duel_id]:
            settled[duel_id].sides[user_id] = side
        else:
            settled[duel_id].late.add(user_id)
    return sorted(settled.values(), key=lambda duel: deadlines[duel.view.duel.id])


def _table(settled: Sequence[Settled], names: Mapping[int, str]) -> list[Picker]:
    """Return the pickers ranked by their points in these duels. Equal points share a rank."""
    scored: dict[int, list[int]] = {user_id: [] for user_id in names}
    for view, sides, _ in settled:
        if view.winner is None:
            continue
        worth = [view.points(0), view.points(1)]
        for user_id, side in sides.items():
            if user_id in scored:  # unless they have just erased their picks
                scored[user_id].append(worth[side])
    totals = {user_id: sum(points) for user_id, points in scored.items() if points}
    table: list[Picker] = []
    for user_id in sorted(totals, key=lambda user_id: (-totals[user_id], names[user_id])):
        is_level = table and table[-1].points == totals[user_id]
        rank = table[-1].rank if is_level else len(table) + 1
        right = sum(points > 0 for points in scored[user_id])
        picker = Picker(rank, user_id, names[user_id], totals[user_id], right, len(scored[user_id]))
        table.append(picker)
    return table
