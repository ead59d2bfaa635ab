"""The answer to `/picks`: the season's table, and the courses that have duels to open."""

from dataclasses import dataclass

from bot.service.context import Context
from bot.service.forecasts.finder import Asker
from bot.service.forecasts.when import When, is_in_review, moments
from bot.service.picks import scores
from bot.service.picks.playing import main_course
from bot.service.picks.scores import Scores
from bot.service.results.club import CourseResults
from bot.text import UserError


@dataclass(frozen=True)
class Overview:
    """A season's pickers, and the courses that have duels."""

    season_name: str
    course_name: str  # empty for the whole club
    scores: Scores
    courses: list[CourseResults]  # the member's own, or else all that were asked for
    is_past: bool


async def overview(context: Context, when: When, asker: Asker) -> Overview:
    """Return the pickers' table for the season and courses asked for, and whose duels to offer."""
    asked = moments(context, when)
    season = max(moment.season for moment in asked)
    begun = [
        moment
        for moment in asked
        if any(race.season == moment.season for race in moment.course.races)
    ]
    if not begun:
        raise UserError("results.none_in", season=season, seasons=context.results.seasons)
    seasons = {main_course(context, moment.course): moment.season for moment in begun}
    own_ids = {boat.course.id for boat in asker.boats}
    own = [course for course in seasons if course.id in own_ids]
    return Overview(
        season_name=begun[0].course.course.season_name(begun[0].season),
        course_name=next(iter(seasons)).name if when.course else "",
        scores=await scores.of_seasons(context, seasons),
        courses=own or list(seasons),
        is_past=all(is_in_review(context, moment, when) for moment in begun),
    )
