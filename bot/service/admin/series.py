"""A series' length, discards and name, and making two series one."""

import re
from dataclasses import replace
from itertools import pairwise

from bot.languages import means_nobody
from bot.names import MAX_NAME_LENGTH, name_key, tidy
from bot.service.context import Context
from bot.service.forecasts.when import Moment, When
from bot.service.results.club import ClubResults
from bot.service.results.rulings import own_series_id
from bot.service.series import choosing
from bot.service.series.catalogue import CourseSeries, catalogue_of
from bot.service.series.standings import Standings, standings_at
from bot.text import Text, UserError
from model.records import NonFinishers, Score, Series, SeriesRace, SeriesRules
from storage.records import Records

MAX_RACES = 500


async def change(
    context: Context,
    typed: str | None,
    when: When,
    races: int | None = None,
    discards: str | None = None,
    non_finishers: NonFinishers | None = None,
) -> Standings:
    """With nothing to set, this only shows how the series stands."""
    series = choosing.one(context, when, typed)
    if series.whole and not series.is_stored:
        series = series.whole
    if races is not None and not len(series.races) <= races <= MAX_RACES:
        raise UserError("series.bad_races", sailed=len(series.races), limit=MAX_RACES)
    before = series.record.chosen
    chosen = SeriesRules(
        races or before.races,
        before.discards_from if discards is None else read_discards(discards),
        non_finishers or before.non_finishers,
    )
    records = context.records.copy()
    if chosen != before:
        records.put(replace(series.record, chosen=chosen))
    await context.change_to(records, "series", series.name)
    return await context.compute(_as_it_now_stands, context, records, series)


def read_discards(typed: str) -> tuple[int, ...]:
    """`6,9,12` is one discard from the sixth race, two from the ninth, three from the twelfth."""
    text = tidy(typed)
    if text == "0" or means_nobody(text):
        return ()
    if re.fullmatch(r"[0-9]{1,3}(?:[ ,;]+[0-9]{1,3})*[,;]?", text):
        steps = tuple(map(int, re.findall(r"\d+", text)))
        if all(earlier < later for earlier, later in pairwise((1, *steps, MAX_RACES + 1))):
            return steps
    raise UserError("series.bad_discards", value=typed[:100])


def _as_it_now_stands(context: Context, records: Records, series: CourseSeries) -> Standings:
    results = ClubResults(records, earlier=context.results)
    course = results.courses[series.course.name]
    season = series.races[0].season
    now = next(s for s in catalogue_of(results, course).sailed_in(season) if s.id == series.id)
    return standings_at(context, now, Moment(course, season, None))


async def rename(context: Context, typed: str, new_name: str, when: When) -> Text:
    series = _not_a_class_of_a_file(choosing.one(context, when, typed))
    name = tidy(new_name)
    if not 0 < len(name) <= MAX_NAME_LENGTH or "|" in name:  # a bar parts series in the export
        raise UserError("series.bad_name", limit=MAX_NAME_LENGTH)
    for other in series.catalogue.sailed_in(series.races[0].season):
        if other is not series and name_key(other.name) == name_key(name):
            raise UserError("series.name_taken", name=other.name)
    records = context.records.copy()
    record = replace(series.record, name=name)
    if series.is_own:  # with a name, only its id says that new races belong to it
        record = replace(record, id=own_series_id(series.course.id, series.season))
        _remove(records, series)
        records.put(*(replace(each, series_id=record.id) for each in series.members.values()))
    records.put(record)
    await context.change_to(records, "rename", f"{series.name} → {name}")
    return Text("series.renamed", series=series.name, name=name)


async def merge(context: Context, typed: str, typed_into: str, when: When) -> Text:
    """A race that is in both keeps the points of the longer series."""
    series, into = _two_of_one_course(context, typed, typed_into, when)
    if series is into:
        raise UserError("series.same", name=series.name)
    if series.whole is not into.whole or _combines_classes(series) or _combines_classes(into):
        raise UserError("series.other_kind", series=series.name, name=into.name)
    shorter, longer = sorted((series, into), key=lambda each: len(each.races))
    members = _members(shorter) | _members(longer)
    records = context.records.copy()
    _remove(records, series)
    records.put(*(replace(member, series_id=into.id) for member in members.values()))
    records.put(_merged(series, into, longer, whole=len(members) == len(_members(longer))))
    await context.change_to(records, "merge", f"{series.name} → {into.name}")
    races = len({*series.races, *into.races})
    return Text("series.merged", series=series.name, name=into.name, races=races)


def _two_of_one_course(
    context: Context, typed: str, typed_into: str, when: When
) -> tuple[CourseSeries, CourseSeries]:
    """The second is looked for beside the first."""
    series = choosing.one(context, when, typed)
    beside = When(series.course.name, series.races[-1].season)
    into = choosing.one(context, beside, typed_into)
    return _not_a_class_of_a_file(series), _not_a_class_of_a_file(into)


def _not_a_class_of_a_file(series: CourseSeries) -> CourseSeries:
    if series.whole and not series.is_stored:
        raise UserError("series.is_a_class", name=series.name, series=series.whole.name)
    return series


def _combines_classes(series: CourseSeries) -> bool:
    return any(each.is_stored for each in series.classes)


def _members(series: CourseSeries) -> dict[str, SeriesRace]:
    """With void races, which may yet be restored, and races that were in no stored series."""
    members = dict(series.members)
    for race in series.races:
        if race.id not in members:
            scores = {line.entry_id: Score() for line in race.results.values()}
            members[race.id] = SeriesRace(series.id, race.id, race.label, scores)
    return members


def _remove(records: Records, series: CourseSeries) -> None:
    records.series.pop(series.id, None)
    for member in series.members.values():
        del records.series_races[member.id]


def _merged(series: CourseSeries, into: CourseSeries, longer: CourseSeries, whole: bool) -> Series:
    """`whole` says that the longer has every race, so that what it published still holds."""
    position = series.catalogue.position
    first, last = sorted((into, series), key=lambda each: position[each.races[0].id])
    published = longer.record
    if not whole:
        published = replace(
            last.record,
            season=first.season,
            table={},
            discards=first.record.discards,
            listed=replace(first.record.listed, races=None),
        )
    chosen = into.record.chosen
    if chosen.races and chosen.races < len({*series.races, *into.races}):
        chosen = replace(chosen, races=None)
    titles = {*into.record.titles, *filter(None, series.record.titles)}
    return replace(
        published,
        id=into.id,
        name=into.record.name,
        titles=tuple(sorted(titles)),
        boat_class=into.record.boat_class,
        chosen=chosen,
    )
