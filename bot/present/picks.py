"""Picks: this week's duels, and the table of pickers."""

from collections.abc import Sequence

from bot.present.card import Card
from bot.present.common import joined, shortened
from bot.present.post_series import some_of
from bot.present.voice import Markup, Voice
from bot.service.picks.duels import DuelView
from bot.service.picks.overview import Overview
from bot.service.picks.playing import WEEK, Slate
from bot.service.picks.scores import Picker, Scores, Settled

MAX_PICKERS = 10  # in Discord
MAX_COURSES = 2  # whose duels come with the table


def best_pickers(say: Voice, pickers: Sequence[Picker], key: str, **values: object) -> str:
    """Return a line that names the pickers with most points, or nothing while none has any."""
    best = [picker for picker in pickers if picker.rank == 1 and picker.points]
    if not best:
        return ""
    names = some_of(say, [picker.name for picker in best])
    return say(key, pickers=names, count=len(best), points=best[0].points, **values)


def slate_card(say: Voice, slate: Slate) -> Card:
    card = Card(say("picks.title", course=slate.course.name))
    if not slate.duels:
        card.add(say("picks.no_duels"))
        return card
    series = slate.race and slate.race.series
    card.add(say.show(series.record.name) if series else "", say("picks.question"))
    for number, view in enumerate(slate.duels, start=1):
        card.add(*_duel(say, number, view, slate.sides.get(view.duel.id)))
    card.add(*_closing(say, slate))
    card.footer = say("picks.rules")
    return card


def _closing(say: Voice, slate: Slate) -> list[str]:
    """Say when picks close, and warn if the race may have been sailed with no results in yet."""
    race = slate.race
    assert race and race.earliest_day  # or there would be no duels
    if race.listed_day:
        return [say("picks.closes_on", time=slate.closes, date=race.listed_day)]
    weekday = say.weekday(race.earliest_day.weekday())
    week_before = race.earliest_day - WEEK
    may_be_sailed = week_before > slate.duels[0].after_day
    return [
        say("picks.closes", time=slate.closes, weekday=weekday),
        say("picks.results_awaited", date=week_before) if may_be_sailed else "",
    ]


def _duel(say: Voice, number: int, view: DuelView, side: int | None) -> list[str]:
    if view.is_off:
        return [say("picks.off", number=number)]
    first, second = (
        say("picks.side", boat=shortened(boat), chance=say.show(percent / 100, "0%"))
        for boat, percent in zip(view.boats, view.duel.percents, strict=True)
    )
    lines: list[str] = [say("picks.duel", number=number, first=first, second=second)]
    if side is not None:
        percent = view.duel.percents[side]
        boat = shortened(view.boats[side])
        lines.append(say("picks.yours", boat=boat, points=100 - percent))
    return lines


def table_card(say: Voice, overview: Overview, user_id: int | None = None) -> Card:
    scores = overview.scores
    title = say("picks.table_title", season=overview.season_name)
    card = Card(joined(title, say.show(overview.course_name), by=" · "))
    if scores.pickers:
        last_shown = MAX_PICKERS if say.discord else len(scores.pickers)
        own = [each for each in scores.pickers[last_shown:] if each.user_id == user_id]
        card.add(*(_picker(say, each) for each in [*scores.pickers[:last_shown], *own]))
        card.add(_against_the_model(say, scores))
    else:
        card.add(say("picks.no_scores"))
    if len(overview.courses) <= MAX_COURSES:
        for course in overview.courses:
            if latest := scores.latest(course):
                heading = say("picks.latest", race=latest[0].view.race)
                card.add(heading, *(_outcome(say, each, user_id) for each in latest))
    return card


def _picker(say: Voice, picker: Picker) -> Markup:
    return say(
        "picks.picker",
        rank=picker.rank,
        name=picker.name,
        points=picker.points,
        right=picker.right,
        picks=picker.picks,
    )


def _against_the_model(say: Voice, scores: Scores) -> Markup:
    if not scores.lead:
        return say("picks.level")
    lead = say(
        "picks.members_lead" if scores.lead > 0 else "picks.model_leads",
        points=abs(scores.lead),
        picks=sum(picker.picks for picker in scores.pickers),
    )
    return joined(lead, say("picks.beyond_luck" if scores.is_beyond_luck else "picks.within_luck"))


def _outcome(say: Voice, settled: Settled, user_id: int | None) -> Markup:
    view, sides, late = settled
    boats = [shortened(boat) for boat in view.boats]
    if view.winner is None:
        return say("picks.no_score", boats=boats)
    outcome = say(
        "picks.outcome",
        winner=boats[view.winner],
        loser=boats[1 - view.winner],
        right=sum(side == view.winner for side in sides.values()),
        picks=len(sides),
    )
    own = say("picks.own", points=view.points(sides[user_id])) if user_id in sides else ""
    return joined(outcome, own, say("picks.own_late") if user_id in late else "")
