"""What looks different from one revision of a club's results to another."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bot.service.results.club import ClubResults, CourseResults
from bot.service.results.sheet import RaceSheet


class RaceChange(NamedTuple):
    """A race before and after a change. `before` is None for a new race."""

    before: RaceSheet | None
    after: RaceSheet  # with no results, if the race is gone

    @property
    def is_same(self) -> bool:
        """Return whether the race was there before, with the same date, label and results."""
        return self.before is not None and self.before.as_seen == self.after.as_seen


@dataclass
class Differences:
    """All that a member would see as different between two revisions of a club's results."""

    races: list[RaceChange] = field(default_factory=list)
    voided: list[RaceSheet] = field(default_factory=list)
    restored: list[RaceSheet] = field(default_factory=list)
    # For each rename, merge or split, the boats' names before and after it.
    boats: list[tuple[list[str], list[str]]] = field(default_factory=list)
    courses: list[tuple[str, str]] = field(default_factory=list)  # each old and new name
    tables: list[str] = field(default_factory=list)  # names of series with other points or rules


def race_change(before: ClubResults, after: ClubResults, race_id: str) -> RaceChange:
    """Return one race as it is in each of two revisions of a club's results.

    Both have the boats' later names, so that a renamed boat does not look like a new result.
    """
    old = before.races.get(race_id)
    new = after.races.get(race_id)
    if not old:
        return RaceChange(None, after.course_of_race(race_id).sheet(after.races[race_id]))
    then = before.by_id[old.course_id]
    if not new:
        return RaceChange(then.sheet(old), then.sheet(replace(old, results=())))
    now = after.by_id[new.course_id]
    names = {
        line.entry_id: now.boat_names.get(line.entry_id) or then.boat_names[line.entry_id]
        for line in old.results
    }
    return RaceChange(RaceSheet(old, now.course, names), now.sheet(new))


def differences(before: ClubResults, after: ClubResults) -> Differences:
    """Return the races, boats, courses and tables that differ from `before` to `after`."""
    found = Differences()
    for race_id in before.races | after.races:
        old = before.races.get(race_id)
        new = after.races.get(race_id)
        if old is new:
            continue
        change = race_change(before, after, race_id)
        if not change.is_same:
            found.races.append(change)
        if old and new and old.void != new.void:
            (found.voided if new.void else found.restored).append(change.after)
    for course_id, now in after.by_id.items():
        then = before.by_id.get(course_id)
        if then and then is not now:
            found.boats += [names for names in _regrouped(then, now) if names not in found.boats]
            found.tables += _other_tables(then, now)
            if then.name != now.name:
                found.courses.append((then.name, now.name))
    return found


def is_unchanged(before: ClubResults, after: ClubResults) -> bool:
    """Return whether two revisions have the same courses, races, boats, series and file habits.

    An upload that changes none of them has nothing to save.
    """
    return before.habits == after.habits and all(
        (then := before.by_id.get(course_id)) and (then is now or _content(then) == _content(now))
        for course_id, now in after.by_id.items()
    )


def _content(course: CourseResults) -> object:
    """Return a value that is equal for two revisions of a course only if nothing in it differs.

    It leaves out who saved each race and when, which differs even for a file that is uploaded
    twice.
    """

    def seen(sheet: RaceSheet) -> object:
        """Return a race, with all that its sources say that matters to a later upload."""
        sources = course.sources[sheet.id]
        race = replace(sheet.race, results=tuple(sorted(sheet.race.results)))
        ids = {key for listing in sources.listings for key in listing.publisher_ids}
        return race, ids, sources.is_typed, sources.kept_against

    scores = {
        (series_id, race_id): (
            member.label,
            {(course.boat_names[e], s.points) for e, s in member.scores.items()},
        )
        for series_id, members in course.members.items()
        for race_id, member in members.items()
    }
    boats = {(boat.name, boat.entries) for boat in course.boats.values()}
    siblings = [sibling.id for sibling in course.siblings]
    return course.course, siblings, list(map(seen, course.all_races)), boats, course.series, scores


def _regrouped(then: CourseResults, now: CourseResults) -> list[tuple[list[str], list[str]]]:
    """Return the old and the new names for each rename, merge or split of a course's boats.

    A merge gives a pair such as `(['Frda', 'Frida'], ['Frida'])`.
    """
    found = []
    for boat in now.boats.values():
        old_names = {then.boat_names.get(e, "") for e in boat.entry_ids} & then.boats.keys()
        entry_ids = (entry_id for name in old_names for entry_id in then.boats[name].entry_ids)
        new_names = {now.boat_names.get(e, "") for e in entry_ids} & now.boats.keys()
        if old_names != new_names and (sorted(old_names), sorted(new_names)) not in found:
            found.append((sorted(old_names), sorted(new_names)))
    return found


def _other_tables(then: CourseResults, now: CourseResults) -> list[str]:
    """Return the names of a course's series that are new or gone, or differ in points or rules."""
    return [
        series.name or now.name
        for series_id, series in (then.series | now.series).items()
        if then.series.get(series_id) != now.series.get(series_id)
        or then.members.get(series_id) != now.members.get(series_id)
    ]
