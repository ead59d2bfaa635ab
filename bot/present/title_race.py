"""The chart of a title race: each contender's chance after each race day."""

from collections.abc import Sequence
from functools import partial
from math import nan

from bot.present import charts
from bot.present.card import Card, Chart, clip
from bot.present.standings_rules import progress
from bot.present.voice import Voice
from bot.service.series.standings import Standings
from bot.service.series.title_race import TitleDay, title_race

WORTH_A_LINE = 0.05  # the least chance that a contender has had on some day


def title_race_card(say: Voice, standings: Standings) -> Card:
    card = Card(say.show(standings.name), chart=title_race_chart(say.plain, standings))
    card.add(progress(say, standings) if card.chart else say("standings.no_chart"))
    return card


def title_race_chart(say: Voice, standings: Standings) -> Chart | None:
    days = title_race(standings)
    if len(days) < 2:
        return None
    contenders = tuple(
        charts.ChanceLine(
            name, tuple(day.titles.get(name, nan) for day in days), _now(say, standings, name)
        )
        for name in _contenders(days)
    )
    labels = tuple(
        say.show(day.race.date, "day") if day.race.date else standings.series.label(day.race)
        for day in days
    )
    titles = charts.Titles(standings.name, say("standings.chart"))
    boats = [f"{clip(each.name, 60)} {each.now}" for each in contenders]
    return Chart(
        partial(charts.lines, titles, labels, contenders), say("standings.alt", boats=boats)
    )


def _contenders(days: Sequence[TitleDay]) -> list[str]:
    """Those that have had the best chances, today's favourite first."""
    now = days[-1].titles
    best = {name: max(day.titles.get(name, 0) for day in days) for name in now}
    ranked = sorted(now, key=lambda name: -best[name] - now[name])[: len(charts.LINE_STYLES)]
    shown = ranked[:2] + [name for name in ranked[2:] if best[name] >= WORTH_A_LINE]
    return sorted(shown, key=lambda name: -now[name])


def _now(say: Voice, standings: Standings, name: str) -> str:
    line = next(line for line in standings.lines if line.name == name)
    chance = standings.chance(line)
    if standings.has_won(line):
        return say("standings.chart_won")
    if not chance or not standings.races_left:
        return say("standings.chart_rank", rank=line.rank)
    if standings.cannot_win(line):
        return say("standings.cannot_win")
    return say.show(chance.title, "chance")
