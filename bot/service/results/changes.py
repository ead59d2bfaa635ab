"""What looks different from one revision of a club's results to another."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bot.service.results.club import ClubResults, CourseResults
from bot.service.results.sheet import RaceSheet


class RaceChange(NamedTuple):
    """A race before and after a change."""

    before: RaceSheet | None
    after: RaceSheet  # with no results, if the race is gone

    @property
    def is_same(self) -> bool:
        return self.before is not None and self.before.as_seen == self.after.as_seen


@dataclass
class Differences:
    """All that would look different to a member."""

    races: list[RaceChange] = field(default_factory=list)
    voided: list[RaceSheet] = field(default_factory=list)
    restored: list[RaceSheet] = field(default_factory=list)
    boats: list[tuple[list[str], list[str]]] = field(
        default_factory=list
    )  # as called, then and now
    courses: list[tuple[str, str]] = field(default_factory=list)
    tables: list[str] = field(default_factory=list)  # of the series with other points or rules


def race_change(before: ClubResults, after: ClubResults, race_id: str) -> RaceChange:
    """With the boats called as they will be, so that a new name is no new result."""
    old = before.races.get(race_id)
    new = after.races.get(race_id)
    if not old:
        return RaceChange(None, after.course_of_race(race_id).sheet(after.races[race_id]))
    then = before.by_id[old.course_id]
    if not new:
        return RaceChange(then.sheet(old), then.sheet(replace(old, results=())))
    now = after.by_id[new.course_id]
    names = {
        line[0]: now.boat_names.get(line[0]) or then.boat_names[line[0]] for line in old.results
    }
    return RaceChange(RaceSheet(old, now.course, names), now.sheet(new))


def differences(before: ClubResults, after: ClubResults) -> Differences:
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
            found.boats += [each for each in _regrouped(then, now) if each not in found.boats]
            found.tables += _other_tables(then, now)
            if then.name != now.name:
                found.courses.append((then.name, now.name))
    return found


def is_unchanged(before: ClubResults, after: ClubResults) -> bool:
    """Whether nothing at all would be worked out otherwise."""
    return before.habits == after.habits and all(
        (then := before.by_id.get(course_id)) and (then is now or _content(then) == _content(now))
        for course_id, now in after.by_id.items()
    )


def _content(course: CourseResults) -> object:
    def seen(sheet: RaceSheet) -> object:
        sources = course.sources[sheet.id]
        race = replace(sheet.race, results=tuple(sorted(sheet.race.results)))
        ids = {each for listing in sources.listings for each in listing.publisher_ids}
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
    siblings = [each.id for each in course.siblings]
    return course.course, siblings, list(map(seen, course.all_races)), boats, course.series, scores


def _regrouped(then: CourseResults, now: CourseResults) -> list[tuple[list[str], list[str]]]:
    """Boats that are renamed, merged or split."""
    found = []
    for boat in now.boats.values():
        was = {then.boat_names[e] for e in boat.entry_ids if e in then.boat_of} & then.boats.keys()
        entry_ids = (entry_id for name in was for entry_id in then.boats[name].entry_ids)
        becomes = {now.boat_names[e] for e in entry_ids if e in now.boat_of} & now.boats.keys()
        if was != becomes and (sorted(was), sorted(becomes)) not in found:
            found.append((sorted(was), sorted(becomes)))
    return found


def _other_tables(then: CourseResults, now: CourseResults) -> list[str]:
    return [
        series.name or now.name
        for series_id, series in (then.series | now.series).items()
        if then.series.get(series_id) != now.series.get(series_id)
        or then.members.get(series_id) != now.members.get(series_id)
    ]
