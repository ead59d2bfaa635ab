"""A series' length, discards and name, and making two series one."""

from bot.names import MAX_NAME_LENGTH, name_key, tidy
from bot.service.admin.proposals import Proposal, carried_out
from bot.service.context import Context
from bot.service.forecasts.when import Moment, When
from bot.service.importing.questions import MAX_RACES, read_discards
from bot.service.programme.catalogue import CourseSeries, catalogue_of
from bot.service.results.club import ClubResults
from bot.service.results.publications import latest_rules
from bot.service.series import choosing
from bot.service.series.standings import Standings, standings_at
from bot.text import Text, UserError
from model.records import NonFinishers, SeriesRules
from storage.decisions import SeriesMerge, SeriesRef, SeriesSetting


@carried_out
def change(
    context: Context,
    typed: str | None,
    when: When,
    races: int | None = None,
    discards: str | None = None,
    non_finishers: NonFinishers | None = None,
) -> Proposal[list[Standings]]:
    """Set the rules on every course that has the series. With none, this only shows them."""
    found = [
        each.whole if each.whole and not each.is_stored else each
        for each in choosing.on_every_course(context, when, typed)
    ]
    sailed = max(len(series.races) for series in found)
    if races is not None and not sailed <= races <= MAX_RACES:
        raise UserError("series.bad_races", sailed=sailed, limit=MAX_RACES)
    rules = SeriesRules(races, None if discards is None else read_discards(discards), non_finishers)
    settings = [
        SeriesSetting(_reference(series), rules=rules)
        for series in found
        if latest_rules([series.record.chosen, rules]) != series.record.chosen
    ]
    after = context.after(settings)
    standings = [_as_it_now_stands(context, after, series) for series in found]
    return Proposal("series", found[0].name, settings, standings)


def _reference(series: CourseSeries) -> SeriesRef:
    return series.course.reference(series.record)


def _as_it_now_stands(context: Context, results: ClubResults, series: CourseSeries) -> Standings:
    course = results.courses[series.course.name]
    season = series.races[0].season
    now = next(s for s in catalogue_of(results, course).sailed_in(season) if s.id == series.id)
    return standings_at(context, now, Moment(course, season, None))


@carried_out
def rename(context: Context, typed: str, new_name: str, when: When) -> Proposal[Text]:
    series = _not_a_class_of_a_file(choosing.one(context, when, typed))
    name = tidy(new_name)
    if not 0 < len(name) <= MAX_NAME_LENGTH or "|" in name:  # a bar parts series in the export
        raise UserError("series.bad_name", limit=MAX_NAME_LENGTH)
    for other in series.catalogue.sailed_in(series.races[0].season):
        if other is not series and name_key(other.name) == name_key(name):
            raise UserError("series.name_taken", name=other.name)
    answer = Text("series.renamed", series=series.name, name=name)
    setting = SeriesSetting(_reference(series), name)
    return Proposal("rename", f"{series.name} → {name}", [setting], answer)


@carried_out
def merge(context: Context, typed: str, typed_into: str, when: When) -> Proposal[Text]:
    """A race that is in both keeps the points of the longer series."""
    series, into = _two_of_one_course(context, typed, typed_into, when)
    if series is into:
        raise UserError("series.same", name=series.name)
    if series.whole is not into.whole or _combines_classes(series) or _combines_classes(into):
        raise UserError("series.other_kind", series=series.name, name=into.name)
    course = series.course
    parts = [SeriesRef(course.id, key) for key, own in course.series_of.items() if own == series.id]
    merges = [SeriesMerge(part, _reference(into)) for part in parts]
    if loose := tuple(race.id for race in series.races if race.id not in series.members):
        merges.append(SeriesMerge(_reference(series), _reference(into), loose))
    races = len({*series.races, *into.races})
    answer = Text("series.merged", series=series.name, name=into.name, races=races)
    return Proposal("merge", f"{series.name} → {into.name}", merges, answer)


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
