"""Looking at stored races, and voiding one."""

from collections.abc import Sequence

from bot.name_index import NameIndex
from bot.names import name_key, tidy
from bot.race_labels import label_key
from bot.readers.dates import readings
from bot.service.admin.proposals import Proposal, carried_out
from bot.service.context import Context
from bot.service.forecasts.when import When, day_in_season
from bot.service.results.sheet import RaceSheet
from bot.text import UserError
from storage.decisions import Voiding


def stored_races(context: Context, course: str | None, season: int | None) -> list[RaceSheet]:
    """Void races included; every season if none is named."""
    courses = context.results.stored_courses(course)
    races = [race for each in courses for race in each.all_races]
    if season and not any(race.season == season for race in races):
        seasons = sorted({race.season for race in races})
        raise UserError("results.none_in", season=season, seasons=seasons)
    return [race for race in races if season in (None, race.season)]


def in_latest_season(races: Sequence[RaceSheet]) -> list[RaceSheet]:
    latest = max(race.season for race in races)
    return [race for race in races if race.season == latest]


def find_races(context: Context, typed: str, when: When) -> list[RaceSheet]:
    """The races that an id, a label, a date, or a date or series and a label can mean."""
    races = stored_races(context, when.course, when.season)
    latest = in_latest_season(races)
    text = tidy(typed)
    words = text.split()
    found = (
        [race for race in races if race.id == text]
        or _labelled(latest, text)
        or _sailed_on(races, text, when)
    )
    for cut in range(1, len(words)):
        day = " ".join(words[:cut])
        found = found or _labelled(_sailed_on(races, day, when), " ".join(words[cut:]))
    found = found or _in_series(context, latest, text)
    if not found:
        raise UserError("race.unknown", value=text[:100])
    return found


def one_race(context: Context, typed: str, when: When) -> RaceSheet:
    found = find_races(context, typed, when)
    if len(found) > 1:
        raise UserError("race.which", races=found, ids=[race.id for race in found])
    return found[0]


def _labelled(races: Sequence[RaceSheet], label: str) -> list[RaceSheet]:
    alike = [race for race in races if label and label_key(label) == label_key(race.label)]
    return [race for race in alike if "(" not in label or name_key(label) == name_key(race.label)]


def _in_series(context: Context, races: Sequence[RaceSheet], text: str) -> list[RaceSheet]:
    """As in `June Series R1`."""
    title, _, label = text.rpartition(" ")
    courses = context.results.all_courses.values()
    every = [(course, series) for course in courses for series in course.series.values()]
    meant = NameIndex.of(series.name for _, series in every if series.name).match(title)
    ids = {
        member.race_id
        for course, series in every
        if series.name in meant
        for member in course.members[series.id].values()
        if label_key(member.label) == label_key(label)
    }
    return [race for race in races if race.id in ids]


def _sailed_on(races: Sequence[RaceSheet], typed: str, when: When) -> list[RaceSheet]:
    if not readings(typed):
        return []
    season = max(race.season for race in races)
    courses = {race.course for race in races}
    days = {course: day_in_season(typed, course, season, when.date_order) for course in courses}
    return [race for race in races if race.date == days[race.course]]


@carried_out
def set_void(context: Context, typed: str, when: When, void: bool) -> Proposal[RaceSheet]:
    sheet = one_race(context, typed, when)
    decisions = [Voiding(sheet.id, void)] if sheet.race.void != void else []
    return Proposal("void" if void else "unvoid", sheet.title, decisions, sheet)
