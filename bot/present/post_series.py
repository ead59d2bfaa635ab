"""The series in a post: their leaders, what is still at stake, and in the end their champions."""

from collections.abc import Sequence

from bot.present.card import clip
from bot.present.common import joined, race_name, shortened
from bot.present.series_columns import rank_text
from bot.present.standings import goal_text
from bot.present.standings_rules import awaited_line, progress
from bot.present.voice import LEAST_CHANCE, Markup, Voice, percent_shown
from bot.service.posting.contests import Contest, Mention
from bot.service.posting.report import CourseReport
from bot.service.posting.series_news import (
    LEAD_TRACED,
    PODIUM,
    Leader,
    LookBack,
    SeriesNews,
    shows_chances,
)
from bot.service.series.standings import Standings
from bot.service.series.table import Line

MAX_NAMED = 3
ALL_BUT_SURE = 0.99
MAX_SERIES_NAME = 70


def arrow(say: Voice, was: float | None, now: float | None) -> str:
    """The difference of the two figures as they were printed. `<0.1%` is no figure."""
    if was is None or now is None or min(was, now, 1 - was, 1 - now) < LEAST_CHANCE:
        return ""
    points = float(percent_shown(now) - percent_shown(was))
    return f"{'▲' if points > 0 else '▼'}{say.show(abs(points))}" if points else ""


def some_of(say: Voice, boats: Sequence[str]) -> Markup:
    names = [shortened(boat) for boat in boats]
    if len(names) <= MAX_NAMED + 1:
        return Markup(say.show(names, "and"))
    return say("post.and_others", boats=names[:MAX_NAMED], count=len(names) - MAX_NAMED)


def series_sections(say: Voice, scoring: CourseReport) -> list[list[str]]:
    """The main series' table, and a line for each class and each other series."""
    sections = []
    for main in scoring.series[:1]:
        sections.append(_table(say, main))
        if main.look_back:
            sections.append(_look_back(say, main.standings, main.look_back))
    others = [*scoring.series[1:], *scoring.closed]
    return [*sections, [series_in_brief(say, each) for each in others]]


def series_in_brief(say: Voice, news: SeriesNews) -> str:
    """The first three with their points, under its champion once it has one."""
    standings = news.standings
    leaders = [
        say("post.leader_brief", boat=shortened(leader.line.name), points=float(leader.line.net))
        for leader in news.leaders[:PODIUM]
    ]
    if standings.ended or not leaders:
        return joined(_champion(say, standings), ", ".join(leaders), by="\n")
    table = say("post.table_brief", series=series_name(say, standings), leaders=leaders)
    if champions := [line.name for line in standings.champions]:
        return joined(table, say("post.decided_brief", boats=some_of(say, champions)))
    return table


def contest_lines(say: Voice, contest: Contest, with_course: bool) -> list[str]:
    standings = contest.standings
    where = series_name(say, standings) if standings.series.record.name else ""
    if with_course:
        where = joined(say.show(shortened(standings.series.course.name)), where, by=", ")
    prize = say("post.the_title") if contest.place == 1 else say("place", place=contest.place)
    key = "post.contest_in" if where else "post.contest"
    rows = (
        joined(_row(say, standings, line), _bold_chance(say, chance), by=" · ")
        for line, chance in zip(contest.lines, contest.chances, strict=True)
    )
    return [say(key, prize=prize, series=where), *rows]


def mention_line(say: Voice, mention: Mention) -> Markup:
    line, goal, finishes, best_place = mention
    boat = shortened(line.name)
    if goal:
        return say("post.mention_goal", boat=boat, rank=line.rank, place=goal)
    return say("post.mention_best", boat=boat, finishes=finishes, place=best_place)


def series_name(say: Voice, standings: Standings) -> Markup:
    """Without a heading that the season's series share, as in `Club Racing / Series 1`.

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
    """How far the series has come, for a message that gives the date elsewhere."""
    return progress(say, standings, dated=False)


def _table(say: Voice, news: SeriesNews) -> list[str]:
    standings = news.standings
    rows = [_leader(say, standings, leader) for leader in news.leaders]
    if standings.ended:
        tie = standings.lines[0].tie
        tie_break = say("post.tie_break") if tie and tie.rule != "unbroken" else ""
        return [_champion(say, standings), stage(say, standings), *rows, tie_break]
    has_chances = any(leader.chance is not None for leader in news.leaders)
    key = "post.leaders" if has_chances else "post.table"
    return [
        say(key, series=series_name(say, standings)),
        stage(say, standings),
        *rows,
        awaited_line(say, standings),
        _decided(say, standings),
    ]


def _decided(say: Voice, standings: Standings) -> str:
    if champions := [line.name for line in standings.champions]:
        return say("post.decided", boats=some_of(say, champions))
    return ""


def _leader(say: Voice, standings: Standings, leader: Leader) -> Markup:
    if leader.chance is not None:
        prospect = joined(_bold_chance(say, leader.chance), arrow(say, leader.was, leader.chance))
    elif leader.goal and leader.goal.chance >= ALL_BUT_SURE:
        prospect = say("post.all_but_sure", place=leader.goal.place)
    elif leader.goal:
        prospect = goal_text(say, leader.goal)
    elif shows_chances(standings) and not standings.qualifies(leader.line):
        prospect = say("post.no_odds")
    else:
        prospect = Markup()
    return joined(_row(say, standings, leader.line), prospect, by=" · ")


def _row(say: Voice, standings: Standings, line: Line) -> Markup:
    """A table that is ranked on an average, say, has no points."""
    key = "post.leader_unitless" if standings.table.ranked_on else "post.leader"
    return say(key, rank=rank_text(line), boat=shortened(line.name), points=float(line.net))


def _bold_chance(say: Voice, chance: float) -> Markup:
    return say("bold", value=Markup(say.show(chance, "chance")))


def _champion(say: Voice, standings: Standings) -> Markup:
    """Of a series that is over, or has gone quiet. A title is never given on a guess."""
    series = series_name(say, standings)
    if champions := [line.name for line in standings.champions]:
        key = "post.champion_of" if standings.series.record.name else "post.champion"
        return say(key, boats=some_of(say, champions), count=len(champions), series=series)
    first = standings.lines[0]
    if not first.ranked:
        return say("post.nobody_ranked", series=series)
    return say("post.hangs_on_discards", boat=shortened(first.name), series=series)


def _look_back(say: Voice, standings: Standings, past: LookBack) -> list[str]:
    if len(standings.races) < 2 or not past.finishes:
        return []
    most = max(past.finishes.values())
    keenest = sorted(boat for boat, count in past.finishes.items() if count == most)
    return [
        say("post.look_back"),
        _how_it_was_won(say, standings, past),
        say("post.race_winners", winners=len(past.wins), boats=len(past.finishes)),
        say("post.keenest", boats=some_of(say, keenest), count=most),
    ]


def _how_it_was_won(say: Voice, standings: Standings, past: LookBack) -> str:
    first, *others = standings.lines
    if others and others[0].rank == first.rank:
        return say("post.inseparable")
    if past.led_from is None:
        lead = say("post.led_long", count=LEAD_TRACED)
    elif past.led_from == 1:
        lead = say("post.led_throughout")
    elif past.led_from == len(standings.races):
        lead = say("post.led_at_the_last")
    else:
        race = standings.races[past.led_from - 1]
        lead = say("post.led_from", label=race_name(say, race, standings.series.label(race)))
    wins = past.wins[first.boat]
    key = "post.champion_won" if wins else "post.champion_won_none"
    return say(key, boat=shortened(first.name), wins=wins, lead=lead)
