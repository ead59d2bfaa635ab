"""What a course rates, when its season starts, and its name."""

from collections.abc import Mapping
from dataclasses import replace

from bot.names import MAX_NAME_LENGTH, name_key, tidy
from bot.service.context import Context
from bot.service.importing.laying.labelling import Labels
from bot.service.importing.laying.merging import Overlay, paired
from bot.service.importing.matching.likeness import Likeness
from bot.service.importing.questions import read_month
from bot.service.results import rulings
from bot.service.results.club import CourseResults, course_titled
from bot.service.results.grouping import regroup
from bot.service.results.sheet import by_boat
from bot.text import Text, UserError
from model.records import Course, Race, Rated, Series
from storage.records import Records

FINISHERS_FOR_PROOF = 6  # that two undated races in the same order are one


def _one_course(context: Context, typed: str | None) -> CourseResults:
    courses = context.results.stored_courses(typed)
    if len(courses) > 1:
        raise UserError("course.which", courses=[course.name for course in courses])
    return courses[0]


async def change(
    context: Context, typed: str | None, rate: Rated | None, season_start: str | None
) -> Course:
    """With nothing to set, this only shows how the course stands."""
    course = _one_course(context, typed)
    records = context.records.copy()
    if rate:
        rulings.rate(records, course.id, rate)
    if season_start:
        rulings.start_seasons_in(records, course.id, read_month(tidy(season_start)))
        _tell_races_apart(records, course.id)
    await context.change_to(records, "course", course.name)
    return records.courses[course.id]


async def rename(context: Context, typed: str, new_name: str) -> Text:
    course = context.results.course(typed).course
    name = tidy(new_name)
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise UserError("boat.bad_name", limit=MAX_NAME_LENGTH)
    owner = course_titled(context.records, name)
    if owner and owner.id != course.id:
        raise UserError("course.name_taken", value=name, course=owner.name)
    records = context.records.copy()
    titles = {*course.fleets, name_key(course.name)} - {name_key(name)}
    records.put(replace(course, name=name, fleets=tuple(sorted(titles))))
    await context.change_to(records, "rename", f"{course.name} → {name}")
    return Text("course.renamed", course=course.name, name=name)


async def merge(context: Context, typed: str, typed_into: str) -> Text:
    """Boats that are on both become one, and so do races."""
    course = context.results.course(typed).course
    into = context.results.course(typed_into).course
    if course == into:
        raise UserError("course.same", course=course.name)
    records = context.records.copy()
    moved = records.races_of(course.id)
    staying = records.races_of(into.id)
    _move(records, course, into)
    regroup(records, into.id)
    boat_of = records.boats_by_entry(into.id)
    doubles = sum(_absorbed(records, records.races[race.id], staying, boat_of) for race in moved)
    if start_month := into.start_month or course.start_month:
        rulings.start_seasons_in(records, into.id, start_month)
    _tell_races_apart(records, into.id)
    await context.change_to(records, "merge", f"{course.name} → {into.name}")
    return Text("course.merged", course=course.name, name=into.name, doubles=doubles)


def _move(records: Records, course: Course, into: Course) -> None:
    after = len(records.entries_of(into.id)) + max(e.number for e in records.entries.values())
    for entry in records.entries_of(course.id):
        # A ruling told boats apart on its own course, not from their namesakes on the other.
        alone = rulings.entry_ids(records, entry.id) == [entry.id] and not entry.shown_as
        settled = entry.settled and not alone
        records.put(replace(entry, number=after + entry.number, settled=settled))
    for entry in records.entries_of(course.id):
        records.put(replace(entry, course_id=into.id))
    for race in records.races_of(course.id):
        records.put(replace(race, course_id=into.id))
    _move_series(records, course, into)
    fleets = {*into.fleets, *course.fleets, name_key(course.name)}
    classes = {*into.classes, *course.classes}
    rates = into.rates or course.rates
    records.put(
        replace(into, rates=rates, fleets=tuple(sorted(fleets)), classes=tuple(sorted(classes)))
    )
    del records.courses[course.id]


def _move_series(records: Records, course: Course, into: Course) -> None:
    taken = {(each.season, name_key(each.name)) for each in records.series_of(into.id)}
    for series in records.series_of(course.id):
        if rulings.is_own_series(series) and not records.races_in(series.id):
            _join_own_series(records, series, into)
            continue
        name = series.name
        if (series.season, name_key(name)) in taken:
            name = f"{name}, {course.name}".strip(", ")[:MAX_NAME_LENGTH]
        records.put(replace(series, course_id=into.id, name=name))


def _join_own_series(records: Records, series: Series, into: Course) -> None:
    """Its races fall to the other course's own series, which takes the rules that it lacks."""
    del records.series[series.id]
    staying = [s for s in records.series_of(into.id) if s.season == series.season]
    moved = replace(series, id=rulings.own_series_id(into.id, series.season), course_id=into.id)
    own = max(filter(rulings.is_own_series, staying), key=lambda s: bool(s.name), default=moved)
    stated = {rule: value for rule, value in vars(own.chosen).items() if value is not None}
    records.put(replace(own, chosen=replace(series.chosen, **stated)))


def _absorbed(records: Records, race: Race, others: list[Race], boat_of: Mapping[str, str]) -> bool:
    """Whether the race is one of the others, which then takes what only this one holds."""
    for other in others:
        if other.season != race.season or (race.date and other.date and race.date != other.date):
            continue
        likeness = Likeness(by_boat(race.results, boat_of), by_boat(other.results, boat_of))
        enough = 2 if race.date and other.date else FINISHERS_FOR_PROOF
        if likeness.same_times or (likeness.identical and likeness.shared >= enough):
            _absorb(records, race, records.races[other.id])
            others.remove(other)
            return True
    return False


def _absorb(records: Records, race: Race, into: Race) -> None:
    pairs = paired(race.results, into.results, records.entries)
    theirs = [
        line._replace(entry_id=pairs.get(line.entry_id, line).entry_id) for line in race.results
    ]
    results = sorted(Overlay(into.results).over(theirs), key=lambda line: line.entry_id)
    ids = tuple(sorted({*into.publisher_ids, *race.publisher_ids}))
    records.put(
        replace(into, results=tuple(results), date=into.date or race.date, publisher_ids=ids)
    )
    del records.races[race.id]
    for member in records.memberships_of(race.id):
        del records.series_races[member.id]
        records.put(replace(member, race_id=into.id))


def _tell_races_apart(records: Records, course_id: str) -> None:
    labels = Labels([])
    records.put(*map(labels.told_apart, records.races_of(course_id)))
