"""Looking at stored races, and voiding one."""

from collections.abc import Sequence

from bot.name_index import NameIndex
from bot.names import name_key, tidy
from bot.race_labels import label_key
from bot.readers.dates import readings
from bot.service.admin.proposals import Proposal, carried_out
from bot.service.context import Context
from bot.service.forecasts.when import When, day_in_season
from bot.service.results.club import ClubResults
from bot.service.results.sheet import RaceSheet
from bot.text import UserError
from storage.decisions import Voiding


def stored_races(context: Context, course: str | None, season: int | None) -> list[RaceSheet]:
    """Return the races, void ones too, of one course or all, in one season or all."""
    courses = context.results.stored_courses(course)
    races = [race for each in courses for race in each.all_races]
    if season and not any(race.season == season for race in races):
        seasons = sorted({race.season for race in races})
        raise UserError("results.none_in", season=season, seasons=seasons)
    return [race for race in races if season in (None, race.season)]


def in_latest_season(races: Sequence[RaceSheet]) -> list[RaceSheet]:
    """Return those of the races that are in the latest season that any of them is in."""
    latest = max(race.season for race in races)
    return [race for race in races if race.season == latest]


def find_races(context: Context, typed: str, when: When) -> list[RaceSheet]:
    """Return the races that an id, a label, a date, or a date or series and a label can mean."""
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
    found = found or _in_series(context, latest, text) or _moved_from(context, races, text, when)
    if not found:
        raise UserError("race.unknown", value=text[:100])
    return found


def one_race(found: Sequence[RaceSheet]) -> RaceSheet:
    """Return the only race that was found. If there are several, raise a question."""
    if len(found) > 1:
        raise UserError("race.which", races=found, ids=[race.id for race in found])
    return found[0]


def one_start(results: ClubResults, found: Sequence[RaceSheet]) -> RaceSheet:
    """Return the first race that was found, if the rest are other scorings of the same start.

    If they are not, raise a question.
    """
    scorings = {race.id for race in results.other_scorings(found[0].id)}
    return found[0] if all(race.id in scorings for race in found[1:]) else one_race(found)


def _labelled(races: Sequence[RaceSheet], label: str) -> list[RaceSheet]:
    """Return the races with this label. `R1` fits `R1 (2)` too, but not the other way round."""
    alike = [race for race in races if label and label_key(label) == label_key(race.label)]
    return [race for race in alike if "(" not in label or name_key(label) == name_key(race.label)]


def _in_series(context: Context, races: Sequence[RaceSheet], text: str) -> list[RaceSheet]:
    """Return the races that a series' name and a label mean, as in `June Series R1`."""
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
    """Return the races on the day that the text gives, or none if it is no date."""
    if not readings(typed):
        return []
    season = max(race.season for race in races)
    courses = {race.course for race in races}
    days = {course: day_in_season(typed, course, season, when.date_order) for course in courses}
    return [race for race in races if race.date == days[race.course]]


def _moved_from(
    context: Context, races: Sequence[RaceSheet], typed: str, when: When
) -> list[RaceSheet]:
    """Return the races that were published with this date, though an edit has given them another.

    An admin who has moved a race on one sibling course may go on to do the same on the other.
    """
    results = context.results
    published = [
        results.course_of_race(race.id).sheet(results.sources_of(race.id).as_published)
        for race in races
    ]
    race_ids = {race.id for race in _sailed_on(published, typed, when)}
    return [race for race in races if race.id in race_ids]


@carried_out
def set_void(context: Context, typed: str, when: When, void: bool) -> Proposal[list[RaceSheet]]:
    """Void or restore a start in every scoring. The answer is the race, and then its others."""
    sheet = one_start(context.results, find_races(context, typed, when))
    scorings = [sheet, *context.results.other_scorings(sheet.id)]
    is_news = any(scoring.race.void != void for scoring in scorings)
    decisions = [Voiding(sheet.id, void, for_every_scoring=True)] if is_news else []
    return Proposal("void" if void else "unvoid", sheet.title, decisions, scorings)
