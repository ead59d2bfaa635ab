"""Sorting an edition's races into those that can be saved and those that must be held back.

The planner gets as much of the edition as it can take, so that whole series keep their tables.
"""

import datetime as dt
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import NamedTuple

from bot.importers.dates import readings
from bot.importers.source import Season
from bot.names import name_key
from bot.service.context import Context
from bot.service.following import dating
from bot.service.following.disputes import Referee
from bot.service.following.reading import Edition, Listed, draft_of
from bot.service.importing import uploads
from bot.service.importing.draft import Draft
from bot.service.importing.plan import Plan
from bot.service.notices import wording_of
from bot.service.results.changes import RaceChange
from bot.text import Text, UserError
from storage.follows import Follow, Problem, Progress

ABOUT_THE_PAGE = {"course", "season", "date-order", "points", "scoring", "fleet-is", "class"}
MAX_TRIALS = 60  # in the search for the races that are in the way
MAX_QUESTIONS = 5  # one after another
_DISPUTES = {
    "undone": "notice.undone",
    "differs": "notice.results_differ",
    "boat_gone": "notice.boat_gone",
}


class Obstacle(NamedTuple):
    cause: Text
    is_question: bool
    about_the_page: bool = False


class Trial(NamedTuple):
    draft: Draft
    plan: Plan
    listed: dict[str, list[Listed]]  # by the id of the race in the plan
    obstacle: Obstacle | None = None

    @property
    def races(self) -> set[Listed]:
        return {race for races in self.listed.values() for race in races}


class Sieve:
    """For one edition, once."""

    def __init__(
        self, context: Context, follow: Follow, edition: Edition, progress: Progress
    ) -> None:
        self._context = context
        self._follow = follow
        self._edition = edition
        self._progress = progress
        self._attended = False
        self._trials = 0
        self._as_planned = dating.for_planning(context, follow, edition, progress)
        self.problems: list[Problem] = []
        self.passed: list[Listed] = []
        self._dated: set[Listed] = set()  # by when they appeared

    async def for_an_admin(self, races: Sequence[Listed]) -> Draft | None:
        """Questions and disputes stay in, as the admin is there to settle them."""
        self._attended = True
        trial = await self._clear_of_obstacles(self._sailed(races))
        return trial.draft if trial else None

    async def unattended(self, races: Sequence[Listed], referee: Referee) -> Trial | None:
        """What is beyond doubt, if anything is."""
        remaining = self._sailed(races)
        while trial := await self._clear_of_obstacles(remaining):
            held = self._in_doubt(trial)
            for change in trial.plan.races:
                listed = trial.listed.get(change.after.id, [])
                if dispute := await referee.dispute(trial.plan, change):
                    self._dispute(_DISPUTES[dispute], listed, always=dispute == "undone")
                    held.update(listed)
            if not held:
                for sheet in trial.plan.edits_kept:
                    self._dispute("notice.edit_kept", trial.listed[sheet.id])
                return trial
            remaining = [race for race in self.passed if race not in held]
        return None

    def _sailed(self, races: Sequence[Listed]) -> list[Listed]:
        """Without those whose date lies in the future."""
        context = self._context
        ahead = [r for r in races if dating.lies_ahead(context, self._follow, self._as_planned[r])]
        if ahead:
            cause = Text("follow.after_today", date=context.today)
            self.problems.append(self._problem("notice.future_date", ahead, cause))
        return [race for race in races if race not in ahead]

    async def _clear_of_obstacles(self, races: list[Listed]) -> Trial | None:
        while races:
            trial = await self._try(races)
            if trial.obstacle and trial.obstacle.about_the_page:
                self._hold(races, trial.obstacle)
                break
            if trial.obstacle:
                races = await self._without_culprits(races, trial.obstacle)
            elif not self._date_new_races(trial):
                self.passed = races
                return trial
        self.passed = []
        return None

    async def _try(self, races: Collection[Listed]) -> Trial:
        self._trials += 1
        planned = {race: self._as_planned[race] for race in races}
        source, origins = self._edition.part(planned, self._progress)
        draft = draft_of(self._context, self._follow, self._edition, source)
        draft.answers.keep_edits = None if self._attended else True
        try:
            plan = await self._preview(draft)
            if self._attended:
                await self._look_past_questions(draft, plan)
        except UserError as error:
            return Trial(draft, Plan(), {}, Obstacle(error.text, is_question=False))
        listed = {
            race_id: [race for origin in places for race in origins[origin]]
            for race_id, places in plan.origins.items()
        }
        for question in () if self._attended else plan.questions:
            if question.blocking and question.option != "race-is":
                obstacle = Obstacle(question.text, True, question.option in ABOUT_THE_PAGE)
                return Trial(draft, plan, listed, obstacle)
        return Trial(draft, plan, listed)

    async def _preview(self, draft: Draft) -> Plan:
        """An old answer about a boat is used only if it is asked for, lest it undo a split."""
        plan = await uploads.preview(self._context, draft)
        asked = {
            name_key(q.subject) for q in plan.questions if q.option == "boat-is" and q.blocking
        }
        answered = {key: boat for key, boat in self._follow.settled.boats.items() if key in asked}
        if not answered:
            return plan
        draft.answers.boats = answered
        try:
            return await uploads.preview(self._context, draft)
        except UserError:  # the answer no longer fits, so the question stands
            draft.answers.boats = {}
            return plan

    async def _look_past_questions(self, draft: Draft, plan: Plan) -> None:
        """Raises any error that the admin would meet on taking each question's last choice."""
        answered = replace(draft, answers=deepcopy(draft.answers))
        for _ in range(MAX_QUESTIONS):
            asked = [q for q in plan.questions if q.blocking and q.option not in ABOUT_THE_PAGE]
            if not asked:
                break
            for question in asked:
                answered.answers.give(question.option, question.choices[-1].value, question.subject)
            plan = await uploads.preview(self._context, answered)

    # Obstacles

    async def _without_culprits(self, races: list[Listed], obstacle: Obstacle) -> list[Listed]:
        """Found by halving. What is stored goes first, and a race in an odd year last."""
        starts: dict[str, list[Listed]] = {}
        years = Counter(map(_year, races))
        stored = self._progress.stored
        for race in sorted(races, key=lambda r: (r.key not in stored, -years[_year(r)])):
            starts.setdefault(race.start, []).append(race)
        clear: set[Listed] = set()
        await self._search(list(starts.values()), clear, obstacle)
        return [race for race in races if race in clear]

    async def _search(
        self, starts: list[list[Listed]], clear: set[Listed], obstacle: Obstacle
    ) -> None:
        """Something in these starts is in the way. Add the rest of them to `clear`."""
        if len(starts) == 1 or self._trials >= MAX_TRIALS:
            self._hold([race for start in starts for race in start], obstacle)
            return
        middle = len(starts) // 2
        for half in (starts[:middle], starts[middle:]):
            races = {race for start in half for race in start}
            trial = await self._try(clear | races)
            if trial.obstacle:
                await self._search(half, clear, trial.obstacle)
            else:
                clear |= races

    def _hold(self, races: Iterable[Listed], obstacle: Obstacle) -> None:
        if obstacle.is_question:
            problem = self._problem("notice.results_in_doubt", races, obstacle.cause)
            problem.marks = []
        else:
            problem = self._problem("notice.not_saved", races, obstacle.cause)
        if obstacle.about_the_page:  # which is asked once, however many races join the wait
            problem.items = [self._follow.title]
        self.problems.append(problem)

    def _in_doubt(self, trial: Trial) -> set[Listed]:
        """Races that may be stored ones. Without dates, that casts doubt on all the new ones."""
        doubtful = {race for race_id in trial.plan.in_doubt for race in trial.listed[race_id]}
        if any(not self._as_planned[race].date for race in doubtful):
            new = (change.after.id for change in trial.plan.races if not change.before)
            doubtful.update(race for race_id in new for race in trial.listed[race_id])
        for question in trial.plan.questions:
            if question.option == "race-is":
                in_order = [race for race in self.passed if race in doubtful]
                self._hold(in_order, Obstacle(question.text, is_question=True))
        return doubtful

    def _dispute(self, message: str, races: Sequence[Listed], always: bool = False) -> None:
        """An admin who changes a race knows what the site said. Only its next word is news."""
        marks = [race.digest for race in races]
        if always or not self._progress.seen.issuperset(marks):
            problem = self._problem(message, races)
            problem.marks = marks
            self.problems.append(problem)

    def _problem(self, message: str, races: Iterable[Listed], cause: Text | None = None) -> Problem:
        return Problem(
            message=message,
            scope=self._edition.scope,
            items=list(dict.fromkeys(race.title for race in races)),
            cause=wording_of(cause) if cause else None,
        )

    # Dates

    def _date_new_races(self, trial: Trial) -> bool:
        """Give undated races the race day on which they appeared. True if any got one."""
        found = {
            race: day
            for change in trial.plan.races
            if (day := self._day_of(trial, change))
            for race in trial.listed[change.after.id]
            if race not in self._dated
        }
        for change in trial.plan.races if found else ():
            for race in trial.listed.get(change.after.id, ()):
                written = self._as_planned[race]
                if race in found:
                    self._as_planned[race] = replace(written, date=found[race].isoformat())
                elif not written.date:  # it must not take its year from the others now
                    self._as_planned[race] = replace(written, season=Season(change.after.season))
        self._dated.update(found)
        return bool(found)

    def _day_of(self, trial: Trial, change: RaceChange) -> dt.date | None:
        sheet = change.after
        sightings = self._progress.sightings
        race = next((r for r in trial.listed.get(sheet.id, ()) if r.key in sightings), None)
        if sheet.date or not race:
            return None
        if sheet.id in trial.plan.in_doubt and race.key in self._progress.stored:
            return None  # it may be an old race with new results
        sighting = sightings[race.key]
        if sighting.used and change.before:
            return None  # an admin has undone its date
        together = sum(
            other.series is race.series and sightings[other.key].by == sighting.by
            for other in self._edition.races
            if other.key in sightings
        )
        stored = self._context.records.races_of(sheet.course.id)
        sailed = Counter(each.date for each in stored if each.date)
        day = dating.race_day(self._context, sighting, together, sailed)
        return day if day and sheet.course.season_of(day) == sheet.season else None


def _year(race: Listed) -> int | None:
    return next((day.year for day in readings(race.race.date).values()), None)
