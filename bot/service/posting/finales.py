"""One message with the champion when a series ends: sent once, and corrected if it must be.

Like a post, a finale is recorded before it is sent, and looked for in the channel if the process
stopped in between.
"""

import datetime as dt
import secrets
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Protocol

from bot.service.context import Context
from bot.service.endings import watching
from bot.service.picks import scores
from bot.service.posting import schedule
from bot.service.posting.channels import channel_of
from bot.service.posting.finale_report import FinaleReport, final_table, has_champion
from bot.service.programme.state import SHORT_BREAK, YEAR
from bot.service.series.standings import Standings
from storage import endings, posts
from storage.endings import Finale, FinalRace
from storage.posts import Post


class FinaleBoard(Protocol):
    """Where a club's finales go."""

    async def newest_message(self, channel_id: int) -> int:
        """Return the id of the channel's newest message."""

    async def find_finale(
        self, finale: Finale, report: FinaleReport, others: Collection[int]
    ) -> int | None:
        """Return the finale's message, if it is in the channel and is none of `others`."""

    async def send_finale(self, finale: Finale, report: FinaleReport) -> int:
        """Send the finale, and return its message's id."""

    async def correct_finale(self, finale: Finale, report: FinaleReport) -> None:
        """Edit the finale's message to say what `report` does."""


class Finales:
    """One round of finales in one channel. The caller lets only one run at a time."""

    def __init__(self, context: Context, board: FinaleBoard, channel_id: int) -> None:
        self._context = context
        self._board = board
        self._channel_id = channel_id
        self._series: dict[str, Standings] = {}  # of the last two seasons, by id
        self._finales: dict[str, Finale] = {}

    async def deliver(self) -> None:
        """Finish and correct the finales that are recorded, and then send those that are due."""
        context = self._context
        recent = await context.compute(watching.recent_series, context)
        self._series = {standings.series.id: standings for standings in recent}
        async with context.database.read() as sql:
            self._finales = {
                stored.id: stored for stored in await endings.finales(sql, context.club.id)
            }
            made = await posts.of_club(sql, context.club.id)
        for finale in list(self._finales.values()):
            if finale.channel_id == self._channel_id and not self._is_out_of_reach(finale):
                await (self._correct(finale) if finale.message_id else self._send(finale))

        watched = await watching.watched(context)
        due = await context.compute(self._due, watched, made)
        for at, ended in enumerate(due, start=1):
            finale = Finale(
                id=secrets.token_hex(10),
                series=[_final_race(standings) for standings in ended],
                season_ended=self._end_of_season(ended[0]) if at == len(due) else None,
                channel_id=self._channel_id,
            )
            await self._send(finale)

    def _due(self, watched: Mapping[str, object], made: Sequence[Post]) -> list[list[Standings]]:
        """Return the series that want a finale, grouped by their siblings and last day."""
        context = self._context
        told = {final for finale in self._finales.values() for final in finale.series}
        # Merging two courses gives a series another id, but not another end.
        told_races = {final.race_id for final in told if final.series_id not in self._series}
        together = defaultdict(list)
        for series_id, standings in self._series.items():
            course = standings.series.course
            last = standings.last_race
            if (
                series_id in watched
                and channel_of(context, course) == self._channel_id
                and _final_race(standings) not in told
                and last.id not in told_races
                and has_champion(standings)
                and not watching.may_be_back(context, standings)
                and not schedule.awaits_its_post(context, made, course, last.date)
            ):
                together[course.siblings[0].id, last.date or last.id].append(standings)
        return [sorted(ended, key=_main_first) for ended in together.values()]

    def _end_of_season(self, ended: Standings) -> dt.date | None:
        """Return the club's last race day in the season of this series, if the season is over.

        It is not while any series is running, or if last season went on weeks longer: nothing runs
        in the days between a Spring and a Summer series either.
        """
        if any(standings.state == "running" for standings in self._series.values()):
            return None
        season = ended.last_race.season
        last_day, a_year_ago = self._last_race_day(season), self._last_race_day(season - 1)
        if last_day and a_year_ago and a_year_ago + YEAR > last_day + SHORT_BREAK:
            return None
        return last_day

    def _last_race_day(self, season: int) -> dt.date | None:
        """Return the day of the season's latest race on any course, if any has a date."""
        courses = self._context.results.courses.values()
        races = (race for course in courses for race in course.races if race.season == season)
        return max((race.date for race in races if race.date), default=None)

    def _is_out_of_reach(self, finale: Finale) -> bool:
        """Return whether its series is seasons old or was merged away. It then stays as it is."""
        races = self._context.results.races
        return any(
            series_id not in self._series and race_id in races
            for series_id, race_id in finale.series
        )

    async def _send(self, unwritten: Finale) -> None:
        """Send a finale unless it is already in its channel. Drop it if its series has gone on."""
        report = await self._report(unwritten)
        if not report.tables:  # its series went on while the bot was stopped
            async with self._context.database.write() as sql:
                await endings.delete_finale(sql, self._context.club.id, unwritten.id)
            del self._finales[unwritten.id]
            return
        finale = unwritten.model_copy(update={"digest": report.digest})
        others = {other.message_id for other in self._finales.values() if other.message_id}
        # A new finale is looked for too, since a restored backup may have forgotten it.
        finale.message_id = await self._board.find_finale(finale, report, others)
        if not finale.message_id:
            finale.after_message_id = await self._board.newest_message(finale.channel_id)
            await self._record(finale)
            finale.message_id = await self._board.send_finale(finale, report)
        await self._record(finale)

    async def _correct(self, finale: Finale) -> None:
        """Edit a finale's message if its first three or its best picker have changed."""
        report = await self._report(finale)
        if report.digest != finale.digest:
            await self._board.correct_finale(finale, report)
            await self._record(finale.model_copy(update={"digest": report.digest}))

    async def _report(self, finale: Finale) -> FinaleReport:
        """Return what the finale should say now."""
        context = self._context
        report = await context.compute(self._without_pickers, finale)
        if not finale.season_ended or not report.tables:
            return report
        season = report.tables[0].standings.last_race.season
        if finale.season_ended < (self._last_race_day(season) or dt.date.min):
            return report  # the season went on after all, and a later finale crowns its picker
        of_club = dict.fromkeys(context.results.courses.values(), season)
        return report._replace(pickers=(await scores.of_seasons(context, of_club)).pickers)

    def _without_pickers(self, finale: Finale) -> FinaleReport:
        """Return the tables of those of its series that still end with the race that it names."""
        tables = []
        for final in finale.series:
            standings = self._series.get(final.series_id)
            if standings and _final_race(standings) == final and has_champion(standings):
                tables.append(final_table(self._context, standings))
        return FinaleReport(tables)

    async def _record(self, finale: Finale) -> None:
        """Save the finale's record."""
        async with self._context.database.write() as sql:
            await endings.put_finale(sql, self._context.club.id, finale)
        self._finales[finale.id] = finale


def _final_race(standings: Standings) -> FinalRace:
    """Return the ids of a series and of its last race, by which a finale names it."""
    return FinalRace(standings.series.id, standings.last_race.id)


def _main_first(standings: Standings) -> tuple[int, int]:
    """Return a sort key that puts the first scoring first, and within it the longest series."""
    course = standings.series.course
    return course.siblings.index(course), -len(standings.races)
