"""A post's top threes and leaders, and what corrections have changed in them since."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.service.context import Context
from bot.service.forecasts.when import Moment
from bot.service.programme.race_days import races_between
from bot.service.results.club import CourseResults
from bot.service.results.sheet import RaceSheet
from bot.service.series.standings import Standings, every_series
from bot.service.series.table import PODIUM
from storage.posts import Headlines, Leaders, Podium, Post


class PodiumChange(NamedTuple):
    """A race whose top three are no longer those that were posted."""

    course: CourseResults
    posted: Podium
    race: RaceSheet | None  # None if it is void or has been taken back
    was: dict[str, int]  # the posted places, by the boats' present names

    @property
    def has_new_winner(self) -> bool:
        """Return whether the race still counts, and its winner is not the one that was posted."""
        winners = {boat for boat, place in self.was.items() if place == 1}
        return self.race is not None and winners != set(*self.race.order[:1])


class Changes(NamedTuple):
    """All that a reply has to tell."""

    podiums: list[PodiumChange]
    new_leaders: list[Standings]

    @property
    def are_news(self) -> bool:
        """Return whether any top three or leader has changed."""
        return bool(self.podiums or self.new_leaders)


def headlines_of(context: Context, courses: Sequence[CourseResults], post: Post) -> Headlines:
    """Return a post's top threes and leaders as the results now stand."""
    podiums = [
        Podium(
            course_id=course.id,
            race_id=race.id,
            day=race.date or post.day,
            label=race.label_in_series,
            places={race.results[boat].entry_id: at for boat, at in top_three(race).items()},
        )
        for course in courses
        for race in races_between(course, post.first_day, post.day)
        if race.order
    ]
    if post.told:  # a race that is gone keeps an empty podium, so that its return is news too
        changes = (_podium_change(context, podium, post.told) for podium in post.told.podiums)
        gone = (change.posted for change in changes if change and not change.race)
        podiums += [podium.model_copy(update={"places": {}}) for podium in gone]
    leaders = {
        table.series.id: Leaders(
            entry_ids=[table.series.course.boats[boat].lead.id for boat in leading_boats(table)],
            rules=_rules_of(table),
        )
        for table in _latest_tables(context, courses, post)
    }
    return Headlines(podiums=podiums, leaders=leaders)


def changes_since(context: Context, courses: Sequence[CourseResults], post: Post) -> Changes:
    """Return how the results now differ from what the channel has been told about a post."""
    assert post.told
    changes = (_podium_change(context, podium, post.told) for podium in post.told.podiums)
    podiums = [change for change in changes if change and (change.race or change.was)]
    new_leaders = [
        table
        for table in _latest_tables(context, courses, post)
        if (told := post.told.leaders.get(table.series.id))
        if told.rules == _rules_of(table)
        if set(_boats(table.series.course, told.entry_ids)) != set(leading_boats(table))
    ]
    return Changes(podiums, new_leaders)


def top_three(race: RaceSheet) -> dict[str, int]:
    """Return the places of a race's first three boats, by name."""
    return {boat: place for boat, place in race.places.items() if place <= PODIUM}


def leading_boats(table: Standings) -> list[str]:
    """Return the boat that leads a table, or all that share the lead."""
    return [line.boat for line in table.lines if line.rank == 1 and line.ranked]


def _rules_of(table: Standings) -> str:
    """Return what admins have set about the scoring. The length moves nobody in the table."""
    chosen = (series.record.chosen for series in (table.series, table.series.whole) if series)
    return str([(rules.discards_from, rules.non_finishers) for rules in chosen])


def _latest_tables(
    context: Context, courses: Sequence[CourseResults], post: Post
) -> list[Standings]:
    """Return the tables whose latest race is in this post. For any other, a later post speaks."""
    tables = []
    for course in courses:
        season = course.course.season_of(post.day)
        if course.races and season == course.races[-1].season:
            posted = races_between(course, post.first_day, post.day)
            begun = every_series(context, Moment(course, season, None))
            tables += [table for table in begun if table.last_race in posted]
    return tables


def _podium_change(context: Context, posted: Podium, told: Headlines) -> PodiumChange | None:
    """Return how a race's top three differ from those posted, or None if they do not."""
    course = context.results.by_id.get(posted.course_id)
    if posted.race_id in context.results.races:  # a merge of courses, or its undo, may move it
        course = context.results.course_of_race(posted.race_id)
    if not course:
        return None
    race = _race_now(course, posted, told)
    was = dict(zip(_boats(course, posted.places), posted.places.values(), strict=True))
    return None if race and top_three(race) == was else PodiumChange(course, posted, race, was)


def _race_now(course: CourseResults, posted: Podium, told: Headlines) -> RaceSheet | None:
    """Return the race, which has a new id if its upload was undone and another one made."""
    if posted.race_id in course.sources:
        return next((race for race in course.races if race.id == posted.race_id), None)
    others = {podium.race_id for podium in told.podiums}  # a night may have two races
    of_the_day = [
        race for race in races_between(course, posted.day, posted.day) if race.id not in others
    ]
    same_label = [race for race in of_the_day if race.label_in_series == posted.label]
    return next(iter(same_label or of_the_day), None)


def _boats(course: CourseResults, entry_ids: Iterable[str]) -> list[str]:
    """Return each entry's boat by its present name. One that has been taken back keeps its id."""
    return [course.boat_names.get(entry_id, entry_id) for entry_id in entry_ids]
