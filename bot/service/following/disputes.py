"""Where the site's word would overwrite an admin's: an upload, a paste or an undo.

An edit needs nothing from here, as the planner lays it over whatever the site says.
"""

from typing import Literal

from bot.race_labels import label_key
from bot.service.context import Context
from bot.service.following.reading import digest
from bot.service.importing.matching.likeness import Likeness
from bot.service.importing.plan import Plan
from bot.service.results.changes import RaceChange
from bot.service.results.sheet import RaceSheet
from model.records import Race
from storage import changes
from storage.changes import Change, Effect
from storage.follows import Follow, Progress
from storage.records import Edit, Records

Dispute = Literal["undone", "differs", "boat_gone"]
Place = tuple[str, str]  # in a series: the key of its title, and of the race's label there


class History:
    """The club's changes, the latest first."""

    def __init__(self, context: Context, every: list[Change]) -> None:
        self._context = context
        self._effects: dict[int | None, Effect] = {}
        self.imports = [change for change in every if change.kind == "import"]
        self.undos = digest([change.id for change in self.imports if change.undone])
        self.admins_work = digest([c.revision for c in every if c.by_a_person or c.undone])

    @classmethod
    async def of(cls, context: Context) -> "History":
        async with context.database.read() as sql:
            return cls(context, await changes.of_club(sql, context.club.id))

    async def effect(self, change: Change) -> Effect:
        if change.id not in self._effects:
            async with self._context.database.read() as sql:
                effect = await changes.effect_of(sql, change)
            self._effects[change.id] = effect or Effect(Edit(), Edit())
        return self._effects[change.id]


class Referee:
    def __init__(
        self, context: Context, history: History, follow: Follow, progress: Progress
    ) -> None:
        self._records = context.records
        self._history = history
        self._follow = follow
        self._progress = progress
        self._undone = [change for change in history.imports if change.undone]

    async def dispute(self, plan: Plan, change: RaceChange) -> Dispute | None:
        """Why this part of the plan is for an admin to decide, if it is."""
        before, after = change
        if not before:
            return "undone" if await self._was_undone(plan, after.race) else None
        if agrees(change):
            return None
        if objection := await self._last_word(before, after):
            return objection
        gone = (each.boat for each in plan.removed if each.race.id == after.id)
        return None if all(_changed_fleet(plan, after, boat) for boat in gone) else "boat_gone"

    async def _last_word(self, stored: RaceSheet, theirs: RaceSheet) -> Dispute | None:
        if stored.race.is_fetched and not self._undone:
            return None
        for change in self._history.imports:
            if change.revision <= self._progress.agreed.get(stored.id, change.revision - 1):
                break
            race = (await self._history.effect(change)).after.races.get(stored.id)
            if race and race.is_fetched:
                return "undone" if change.undone else None
            if race and not change.undone:
                return None if _only_adds(stored, theirs) else "differs"
        return None

    async def _was_undone(self, plan: Plan, race: Race) -> bool:
        """An upload that was undone before the link was followed says nothing of the site."""
        if not set(self._follow.undone_ids).isdisjoint(race.publisher_ids):
            return True
        places = _places(race, plan.edit, self._records)
        for change in self._undone:
            before, after = await self._history.effect(change)
            lately = change.undone and change.undone.at >= self._follow.started_at
            for undone in filter(None, after.races.values()):
                if before.races[undone.id] or not (lately or undone.is_fetched):
                    continue
                same_place = not places.isdisjoint(_places(undone, after, self._records))
                if self._same_course(race, undone) and _is_same_race(race, undone, same_place):
                    return True
        return False

    def _same_course(self, race: Race, undone: Race) -> bool:
        """A course that is gone may have been merged into this one."""
        return undone.course_id == race.course_id or undone.course_id not in self._records.courses


def agrees(change: RaceChange) -> bool:
    """Whether the racing is as stored. A newcomer's DNC, or a first date, changes nothing."""
    before, after = change
    if not before or before.date not in (None, after.date):
        return False
    return before.order == after.order and _sailed(before) == _sailed(after)


def _sailed(sheet: RaceSheet) -> dict[str, tuple[str, float | None]]:
    return {boat: line for boat, line in sheet.codes_and_times.items() if line[0] != "DNC"}


def _changed_fleet(plan: Plan, race: RaceSheet, boat: str) -> bool:
    """Whether the page now has the boat in the same race of another fleet."""
    return any(
        after.course.id != race.course.id and boat in after.results
        for _, after in plan.races
        if (after.date, after.label) == (race.date, race.label)
    )


def _only_adds(stored: RaceSheet, theirs: RaceSheet) -> bool:
    """Another class of the same start, or the whole of a race that was typed in."""
    lines = _sailed(theirs)
    for boat, (code, seconds) in _sailed(stored).items():
        if boat not in lines or lines[boat][0] != code or seconds not in (None, lines[boat][1]):
            return False
    order = [kept for tie in theirs.order if (kept := tuple(b for b in tie if b in stored.places))]
    if tuple(order) != stored.order or stored.date not in (None, theirs.date):
        return False
    classes = {line.boat_class for line in stored.results.values()}
    added = lines.keys() - _sailed(stored).keys()
    return stored.race.typed or all(theirs.results[b].boat_class not in classes for b in added)


def _places(race: Race, edit: Edit, records: Records) -> set[Place]:
    places: set[Place] = set()
    for member in edit.series_races.values():
        if member and member.race_id == race.id:
            series = edit.series.get(member.series_id) or records.series.get(member.series_id)
            titles = series.titles if series else ()
            places.update(
                (f"{series and series.fleet}|{t}", label_key(member.label)) for t in titles
            )
    return places


def _is_same_race(race: Race, undone: Race, same_place: bool) -> bool:
    """An entry's id follows from how the boat is listed, so results compare even after an undo."""
    if not set(race.publisher_ids).isdisjoint(undone.publisher_ids):
        return True
    likeness = Likeness(*({row.entry_id: row for row in each.results} for each in (race, undone)))
    if race.season != undone.season or likeness.strangers:
        return False
    if same_place or likeness.same_times:
        return True
    same_label = label_key(race.label) == label_key(undone.label)
    if race.date and race.date == undone.date:
        return race.start == undone.start if race.start and undone.start else same_label
    return same_label and not (race.date and undone.date) and likeness.evidence > 1
