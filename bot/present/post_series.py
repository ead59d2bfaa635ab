"""The series in a post: the main one's leaders with their chances, and a line for each other."""

from collections.abc import Sequence

from bot.present.card import clip
from bot.present.common import joined, shortened
from bot.present.series_columns import rank_text
from bot.present.standings import NO_BREAK, goal_text
from bot.present.standings_rules import awaited_line, progress
from bot.present.voice import LEAST_CHANCE, Markup, Voice, percent_shown
from bot.service.posting.series_news import Leader, shows_chances
from bot.service.series.standings import Standings
from bot.service.series.table import PODIUM, Line

MAX_NAMED = 3
ALL_BUT_SURE = 0.99
MAX_SERIES_NAME = 70
SMALLEST_MOVE = 2  # percentage points. Any less is within the simulation's own noise


def arrow(say: Voice, was: float | None, now: float | None) -> str:
    """Return the difference of two chances as they were printed, if it is worth an arrow."""
    if was is None or now is None or min(was, now, 1 - was, 1 - now) < LEAST_CHANCE:
        return ""  # "<0.1%" is no figure
    points = float(percent_shown(now) - percent_shown(was))
    if abs(points) < SMALLEST_MOVE:
        return ""
    return f"{'▲' if points > 0 else '▼'}{say.show(abs(points))}"


def some_of(say: Voice, boats: Sequence[str]) -> Markup:
    """Return a few names in full, or else the first few and a count of the others."""
    names = [shortened(boat) for boat in boats]
    if len(names) <= MAX_NAMED + 1:
        return Markup(say.show(names, "and"))
    return say("post.and_others", boats=names[:MAX_NAMED], count=len(names) - MAX_NAMED)


def leader_lines(say: Voice, standings: Standings, leaders: Sequence[Leader]) -> list[str]:
    """Return the main series' heading and its leaders, each with what it is racing for."""
    has_chances = any(leader.chance is not None for leader in leaders)
    is_decided = not standings.ended and standings.champions
    champions = some_of(say, [line.name for line in standings.champions])
    return [
        say("post.leaders" if has_chances else "post.table", series=series_name(say, standings)),
        stage(say, standings),
        *(_leader(say, standings, leader) for leader in leaders),
        awaited_line(say, standings),
        say("post.decided", boats=champions) if is_decided else "",
    ]


def table_in_brief(say: Voice, standings: Standings) -> Markup:
    """Return one line with the first three and their points."""
    return say(
        "post.table_brief", series=series_name(say, standings), leaders=first_three(say, standings)
    )


def first_three(say: Voice, standings: Standings) -> list[Markup]:
    """Return a table's first three boats, each with its points in brackets."""
    return [
        say("post.leader_brief", boat=shortened(line.name), points=float(line.net))
        for line in standings.lines[:PODIUM]
    ]


def series_name(say: Voice, standings: Standings) -> Markup:
    """Return its name without a heading that the season's series share, as in `Club / Series 1`.

    A series with no name of its own is the course's, which the title has named.
    """
    series = standings.series
    name = series.record.name
    heading, slash, own = name.partition(" / ")
    others = (each for each in series.catalogue.starting_in(series.season) if each is not series)
    if own and any(each.name.startswith(heading + slash) for each in others):
        name = own
    return Markup(say.show(clip(name, MAX_SERIES_NAME))) if name else say("post.the_series")


def stage(say: Voice, standings: Standings) -> str:
    """Return how far the series has come, for a message that gives the date elsewhere."""
    return progress(say, standings, in_brief=True)


def table_row(say: Voice, standings: Standings, line: Line) -> Markup:
    """Return a boat's rank, name and points. A table that is ranked on an average has no unit."""
    key = "post.leader_unitless" if standings.table.ranked_on else "post.leader"
    return say(key, rank=rank_text(line), boat=shortened(line.name), points=float(line.net))


def _leader(say: Voice, standings: Standings, leader: Leader) -> Markup:
    if leader.chance is not None:
        chance = say("bold", value=Markup(say.show(leader.chance, "chance")))
        prospect = joined(chance, arrow(say, leader.was, leader.chance))
    elif leader.goal and leader.goal.chance >= ALL_BUT_SURE:
        prospect = say("post.all_but_sure", place=leader.goal.place)
    elif leader.goal:
        # On a phone, a line that wrapped at "no. 3: 89%" would seem to begin a row of its own.
        prospect = Markup(
            goal_text(say, leader.goal).replace(" ", NO_BREAK if say.discord else " ")
        )
    elif shows_chances(standings) and not standings.qualifies(leader.line):
        prospect = say("post.no_odds")
    else:
        prospect = Markup()
    return joined(table_row(say, standings, leader.line), prospect, by=" · ")
