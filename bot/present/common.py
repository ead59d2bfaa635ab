"""Lines that several replies share."""

import re

from bot.present.card import cut_in_the_middle
from bot.present.voice import Markup, Voice
from bot.service.forecasts.forecast import Chance, Forecast, Matchup
from bot.service.forecasts.gaps import behind_winner
from bot.service.results.sheet import RaceSheet
from model.forecaster import MIN_FINISHES

MAX_ON_PODIUM = 5  # with ties
MAX_NAME = 36  # about a line on a phone


def interval(say: Voice, chance: Chance) -> Markup:
    return say("interval", low=chance.low, high=chance.high)


def short_of_finishes(say: Voice, forecast: Forecast, boat: str) -> Markup:
    return say("short", boat=boat, finishes=forecast.finishes[boat], needed=MIN_FINISHES)


def basis(say: Voice, forecast: Forecast) -> Markup:
    """Return which results a reply rests on."""
    line = say(
        "basis.dated" if forecast.last_day else "basis.undated",
        season=forecast.season_name,
        date=forecast.last_day,
    )
    if forecast.forecaster.name == "form" and forecast.earlier_season:
        line = say("basis.remembering", basis=line)
    return say("basis.lottery", basis=line) if forecast.is_lottery else line


def record(say: Voice, matchup: Matchup) -> Markup:
    key = "record.tied" if matchup.ties else "record.clear"
    return say(key, wins=matchup.wins, losses=matchup.losses, ties=matchup.ties)


def shortened(name: str) -> str:
    return cut_in_the_middle(name, MAX_NAME, kept_at_end=8)


def race_name(say: Voice, race: RaceSheet, label: str) -> str:
    return say.label(label) or say.race(race)


def podium(say: Voice, race: RaceSheet) -> list[str]:
    lines: list[str] = [
        joined(say("podium", place=place, boat=shortened(boat)), gap(say, race, boat))
        for boat, place in race.places.items()
        if place <= 3
    ]
    unshown = len(lines) - MAX_ON_PODIUM
    return [*lines[:MAX_ON_PODIUM], say("more", count=unshown)] if unshown > 0 else lines


def gap(say: Voice, race: RaceSheet, boat: str) -> str:
    """Behind the winner, as in `+2:05`."""
    seconds = behind_winner(race, boat)
    if not seconds:
        return ""
    return "+" + re.sub(r"^0:0?", "", duration(say, seconds))


def duration(say: Voice, seconds: float) -> Markup:
    minutes, rest = divmod(round(seconds, 3), 60)
    return Markup(f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{say.show(float(rest), '00.###')}")


def joined(*parts: str, by: str = " ") -> Markup:
    """Of parts that are already safe to show, those that are not empty."""
    return Markup(by.join(filter(None, parts)))
