"""The races in a post: who won them, and any real surprise."""

from collections.abc import Sequence
from itertools import groupby

from bot.present.common import joined, podium, race_name, shortened
from bot.present.post_series import some_of
from bot.present.voice import Markup, Voice
from bot.service.posting.report import RACES_IN_FULL, CourseReport, Report
from bot.service.posting.upsets import Upset
from bot.service.results.sheet import RaceSheet
from bot.service.series.table import PODIUM

MAX_EARLIER_DAYS = 8


def result_sections(say: Voice, report: Report) -> list[list[str]]:
    """The latest races get their top three, and any before them their winners."""
    main = report.scorings[0]
    finished = [race for race in main.races if race.order]
    sections: list[list[str]] = []
    if earlier := finished[:-RACES_IN_FULL]:
        sections.append([say("post.earlier"), *_winners_by_day(say, earlier)])
    for race in main.races_in_full:
        sections.append([_race_heading(say, report, race), *podium(say, race)])
    if unfinished := [race for race in main.races if not race.order]:
        labels = [_label(say, main, race) for race in unfinished]
        sections.append([say("post.unfinished", races=labels)])
    if report.upset:
        sections[-1].append(_upset(say, main, report.upset))
    return sections


def results_in_brief(say: Voice, scoring: CourseReport) -> list[str]:
    """For a second scoring: a line for each of the latest races."""
    lines: list[str] = []
    for race in scoring.races_in_full:
        boats = [shortened(boat) for boat, place in race.places.items() if place <= PODIUM]
        if len(scoring.races) == 1:
            lines.append(say("post.top_three_brief", boats=boats))
        else:
            lines.append(say("post.race_brief", label=_label(say, scoring, race), boats=boats))
    return lines


def _winners_by_day(say: Voice, races: Sequence[RaceSheet]) -> list[str]:
    lines: list[str] = []
    for day, of_the_day in groupby(races, lambda race: race.date):
        winners = [boat for race in of_the_day for boat in race.order[0]]
        lines.append(say("post.winners", date=day, boats=some_of(say, winners)))
    unshown = len(lines) - MAX_EARLIER_DAYS
    return [say("post.more_days", count=unshown), *lines[unshown:]] if unshown > 0 else lines


def _race_heading(say: Voice, report: Report, race: RaceSheet) -> Markup:
    main = report.scorings[0]
    tonight = report.tonight and race.date == report.day
    if sum(each.date == race.date for each in main.races) == 1:
        return say("post.tonight" if tonight else "post.top_three", date=race.date)
    key = "post.race_tonight" if tonight else "post.race"
    return say(key, date=race.date, label=_label(say, main, race))


def _label(say: Voice, scoring: CourseReport, race: RaceSheet) -> str:
    """With its series, where the post's races come from several, as each has its own R2."""
    if race.series and len({each.series for each in scoring.races}) > 1:
        return joined(say.show(shortened(race.series)), say.show(say.label(race.label_in_series)))
    label = scoring.tables[0].series.label(race) if scoring.tables else race.label
    return race_name(say, race, label)


def _upset(say: Voice, scoring: CourseReport, upset: Upset) -> Markup:
    """Return the story in one line, with its race if the post has several."""
    race = upset.race
    if len(scoring.races) == 1:
        heading = say("post.upset")
    elif all(other.date == race.date for other in scoring.races):
        heading = say("post.upset_in", label=_label(say, scoring, race))
    else:
        heading = say("post.upset_on", date=race.date)
    boats = {"winner": shortened(upset.winner), "loser": shortened(upset.loser)}
    return joined(heading, say("post.upset_story", **boats, chance=upset.chance))
