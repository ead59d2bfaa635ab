"""A ranking of sides."""

from functools import partial
from math import nan

from bot.present import charts
from bot.present.card import Card, Chart
from bot.present.voice import Voice
from bot.service.rank import Ranking

MAX_SIDES_DRAWN = 20


def ranking_card(say: Voice, ranking: Ranking) -> Card:
    card = Card(
        say(f"rank.{ranking.method}", count=len(ranking.matches)), chart=_wins_chart(say, ranking)
    )
    width = max((len(side.team) for side in ranking.sides), default=0)
    card.add(
        *(
            f"{position:3} {side.team:{width}} {say.show(side.strength, '0.00'):>7}"
            + (say("rank.interval", low=side.low, high=side.high) if side.low is not None else "")
            for position, side in enumerate(ranking.sides, start=1)
        )
    )
    if ranking.left_out:
        card.add(say("rank.left_out", sides=list(ranking.left_out)))
    return card


def _wins_chart(say: Voice, ranking: Ranking) -> Chart | None:
    wins, teams = ranking.wins(), tuple(side.team for side in ranking.sides[:MAX_SIDES_DRAWN])
    met = [[(wins[a, b], wins[a, b] + wins[b, a]) for b in teams] for a in teams]
    shares = tuple(tuple(won / played if played else nan for won, played in row) for row in met)
    texts = tuple(tuple(str(won) if played else "" for won, played in row) for row in met)
    titles = charts.Titles(say("rank.chart"), say("rank.chart_subtitle"), say("rank.chart_axis"))
    return (
        Chart(partial(charts.matrix, titles, teams, shares, texts), titles.subtitle)
        if teams
        else None
    )
