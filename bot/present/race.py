"""One race's full result: the reply to `/race`."""

from bot.present.card import Card
from bot.present.common import duration, gap, joined
from bot.present.voice import Voice
from bot.service.members.race import RaceView
from bot.service.results.sheet import RaceSheet

MAX_SURPRISES = 3


def race_card(say: Voice, view: RaceView) -> Card:
    race = view.race
    card = Card(say("result.title", course=view.title, race=say.race(race)))
    card.add(*(_finisher(say, race, boat) for boat in race.places))
    card.add(*_non_finishers(say, race))
    if view.surprises:
        lines = (say("result.surprise", **each._asdict()) for each in view.surprises)
        card.add(say("result.surprises"), *list(lines)[:MAX_SURPRISES])
    elif view.surprises is not None:
        card.add(say("result.no_surprise"))
    if any(race.results[boat].seconds for boat in race.places):
        card.footer = say("result.footer")
    return card


def _finisher(say: Voice, race: RaceSheet, boat: str) -> str:
    result = race.results[boat]
    time = duration(say, result.seconds) if result.seconds else ""
    place = say("podium", place=race.places[boat], boat=boat)
    return joined(place, joined(time, gap(say, race, boat)), say.show(result.code), by=" · ")


def _non_finishers(say: Voice, race: RaceSheet) -> list[str]:
    """A line for each code. Those who never came are last."""
    by_code: dict[str, list[str]] = {}
    for boat, result in race.lines:
        if boat not in race.places:
            by_code.setdefault(result.code or "–", []).append(boat)
    codes = sorted(by_code, key=lambda code: code == "DNC")
    return [say("result.coded", code=code, boats=by_code[code]) for code in codes]
