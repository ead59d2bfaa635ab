"""The series in the weekly post: its leaders or, after its last race, its champion."""

from collections.abc import Sequence

from bot.present.card import Card, clip
from bot.present.common import joined, race_name, shortened
from bot.present.voice import LEAST_CHANCE, Markup, Voice, percent_shown
from bot.service.posting.series_news import LEAD_TRACED, Leader, LookBack, SeriesNews
from bot.service.series.standings import Standings

MAX_NAMED = 3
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


def add_series(say: Voice, card: Card, series: Sequence[SeriesNews]) -> None:
    if not series:
        return
    main, *ended = series
    if main.look_back:
        card.add(*_final_table(say, main))
        card.add(*_look_back(say, main.standings, main.look_back))
    else:
        card.add(*_running_table(say, main))
    card.add(*(_champion(say, each.standings) for each in ended))


def series_name(say: Voice, standings: Standings) -> Markup:
    """A series with no name of its own is the course's, which the title has named."""
    name = standings.series.record.name
    return Markup(say.show(clip(name, MAX_SERIES_NAME))) if name else say("post.the_series")


def _running_table(say: Voice, news: SeriesNews) -> list[str]:
    standings = news.standings
    has_chances = any(leader.chance is not None for leader in news.leaders)
    champions = [line.name for line in standings.champions]
    return [
        say("post.leaders" if has_chances else "post.table", series=series_name(say, standings)),
        stage(say, standings),
        *(_leader(say, standings, leader, has_chances) for leader in news.leaders),
        say("post.decided", boats=some_of(say, champions)) if champions else "",
    ]


def stage(say: Voice, standings: Standings) -> Markup:
    """How far the series has come, with whatever had to be assumed."""
    sailed = len(standings.races)
    if not standings.races_left:
        so_far = say("standings.after", races=sailed)
    elif standings.rules.races_from == "stated":
        so_far = say("standings.after_of", sailed=sailed, races=standings.rules.races)
    else:
        so_far = say("post.after_of_assumed", sailed=sailed, races=standings.rules.races)
    if discards := standings.table.discards:
        return joined(so_far, say("standings.discards", count=discards), by=" · ")
    if standings.rules.steps_from == "unknown":
        return joined(so_far, say("series.no_discards"), by=" · ")
    return so_far


def _leader(say: Voice, standings: Standings, leader: Leader, has_chances: bool = False) -> Markup:
    line = leader.line
    points = say("post.leader", rank=line.rank, boat=shortened(line.name), points=float(line.net))
    if leader.chance is not None:
        chance = say("bold", value=Markup(say.show(leader.chance, "chance")))
        return joined(points, joined(chance, arrow(say, leader.was, leader.chance)), by=" · ")
    if has_chances:
        why = say("standings.cannot_win" if standings.cannot_win(line) else "post.no_odds")
        return joined(points, why, by=" · ")
    return points


def _champion(say: Voice, standings: Standings) -> Markup:
    first = [line.name for line in standings.lines if line.rank == standings.lines[0].rank]
    champion = say(
        "post.champion_of" if standings.series.record.name else "post.champion",
        boats=some_of(say, first),
        count=len(first),
        series=series_name(say, standings),
    )
    if standings.ended:
        return champion if standings.champions else say("post.if_discards", champion=champion)
    key = "post.if_last" if standings.is_as_long_as_last_season else "post.unless_more"
    return say(key, champion=champion)


def _final_table(say: Voice, news: SeriesNews) -> list[str]:
    standings = news.standings
    first = standings.lines[0]
    return [
        _champion(say, standings),
        stage(say, standings),
        *(_leader(say, standings, leader) for leader in news.leaders),
        say("post.tie_break") if first.tie and first.tie.rule != "unbroken" else "",
    ]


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
