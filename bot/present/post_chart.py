"""The one chart of a post or a finale: plain bars from zero."""

from collections.abc import Sequence
from functools import partial
from math import ceil

from bot.present import charts
from bot.present.card import Chart
from bot.present.common import gap, race_name
from bot.present.voice import Voice
from bot.service.forecasts.forecast import NextRaceOdds
from bot.service.forecasts.gaps import behind_winner
from bot.service.posting.look_back import LookBack
from bot.service.posting.report import Report
from bot.service.results.sheet import RaceSheet
from bot.service.series.standings import Standings

MAX_BARS = 6
MAX_STEPS = 4


def post_chart(say: Voice, report: Report) -> Chart | None:
    """Return the next race's odds or, while there are none, the gaps or the points."""
    scoring = report.scorings[0]
    if odds := scoring.fleet.next_race:
        return _win_chances(say, odds)
    gaps = _gaps(say, scoring.races[-1])
    return gaps or (_points(say, scoring.tables[0]) if scoring.tables else None)


def _win_chances(say: Voice, odds: NextRaceOdds) -> Chart:
    bands = [
        _bar(boat, chance, say.show(chance, "chance")) for boat, chance in odds.chances.items()
    ]
    ticks = tuple((tick, say.show(tick, "0%")) for tick in (0.0, 0.5, 1.0))
    return _bars(say, say("post.win_chart"), "", bands, ticks)


def podiums_chart(say: Voice, standings: Standings, past: LookBack) -> Chart:
    """Return a finale's chart, of each boat's top-three places."""
    bands = [_bar(boat, count, str(count)) for boat, count in past.podiums.most_common()]
    axis = say("post.podium_axis", count=len(standings.races))
    return _bars(say, say("post.podium_chart"), axis, bands, _whole_ticks(bands))


def _gaps(say: Voice, race: RaceSheet) -> Chart | None:
    seconds = {boat: behind_winner(race, boat) for boat in race.places}
    if None in seconds.values() or not any(seconds.values()):
        return None
    bands = [_bar(boat, (s or 0) / 60, gap(say, race, boat)) for boat, s in seconds.items()]
    title = say("post.gap_chart", label=race_name(say, race, race.label))
    return _bars(say, title, say("post.gap_axis"), bands, _whole_ticks(bands))


def _points(say: Voice, standings: Standings) -> Chart:
    bands = [_bar(line.name, line.net, say.show(float(line.net))) for line in standings.lines]
    axis = say("post.most_is_best" if standings.series.record.high_points else "post.least_is_best")
    return _bars(say, say("post.points_chart"), axis, bands, _whole_ticks(bands))


def _bar(label: str, value: float, text: str) -> charts.Band:
    return charts.Band(label, value, value, value, text)


def _whole_ticks(bands: Sequence[charts.Band]) -> tuple[tuple[float, str], ...]:
    longest = max(1, *(ceil(band.value) for band in bands[:MAX_BARS]))
    step = ceil(longest / MAX_STEPS)
    return tuple((tick, str(tick)) for tick in range(0, longest + step, step))


def _bars(
    say: Voice,
    title: str,
    axis: str,
    bands: Sequence[charts.Band],
    ticks: tuple[tuple[float, str], ...],
) -> Chart:
    shown = tuple(bands[:MAX_BARS])
    cut = say("post.first_of", shown=len(shown), boats=len(bands)) if bands[MAX_BARS:] else ""
    values = [f"{band.label} {band.text}".strip() for band in shown]
    alt = say("post.chart_alt", title=title, values=values)
    return Chart(partial(charts.bars, charts.Titles(title, cut, axis), shown, ticks), alt)
