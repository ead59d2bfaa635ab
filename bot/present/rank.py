"""A ranking of sides, as text, a chart and JSON."""

from functools import partial
from math import nan

from bot.present import charts
from bot.present.card import Card, Chart
from bot.present.voice import Voice
from bot.service.rank import ERROR_RANGES, Agreement, Ranking, RankView

MAX_SIDES_DRAWN = 20


def ranking_card(say: Voice, view: RankView) -> Card:
    ranking = view.ranking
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
    if view.agreement:
        _add_agreement(say, card, view.agreement)
    if view.fixture:
        card.add(say("rank.fixture", **view.fixture._asdict()))
    if scores := view.comparison:
        card.add(say("rank.scores", count=scores.matches, date=scores.since, **scores.log_loss))
    return card


def _add_agreement(say: Voice, card: Card, agreement: Agreement) -> None:
    card.add(
        *(
            say("rank.error", first=first, last=last, error=agreement.errors[name])
            for name, (first, last) in ERROR_RANGES.items()
            if agreement.errors[name] is not None
        )
    )
    if agreement.unlisted:
        card.add(say("rank.unlisted", sides=agreement.unlisted))


def ranking_json(view: RankView) -> dict[str, object]:
    sides = enumerate(view.ranking.sides, start=1)
    shape: dict[str, object] = {
        "method": view.ranking.method,
        "ranking": [{"position": position, **side._asdict()} for position, side in sides],
        "left_out": view.ranking.left_out,
    }
    if view.agreement:
        shape |= {f"rmse_{name}": error for name, error in view.agreement.errors.items()}
        shape["not_in_official"] = view.agreement.unlisted
    if view.fixture:
        shape["fixture"] = view.fixture._asdict()
    if scores := view.comparison:
        shape["walk_forward"] = {"matches": scores.matches, "log_loss": scores.log_loss}
    return shape


def _wins_chart(say: Voice, ranking: Ranking) -> Chart | None:
    wins = ranking.wins()
    teams = tuple(side.team for side in ranking.sides[:MAX_SIDES_DRAWN])
    met = [[(wins[a, b], wins[a, b] + wins[b, a]) for b in teams] for a in teams]
    shares = tuple(tuple(won / played if played else nan for won, played in row) for row in met)
    texts = tuple(tuple(str(won) if played else "" for won, played in row) for row in met)
    titles = charts.Titles(say("rank.chart"), say("rank.chart_subtitle"), say("rank.chart_axis"))
    return (
        Chart(partial(charts.matrix, titles, teams, shares, texts), titles.subtitle)
        if teams
        else None
    )
