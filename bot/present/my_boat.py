"""The private card behind **My boat**."""

from collections.abc import Sequence

from bot.present.card import Card
from bot.present.common import gap, joined, record, short_of_finishes, shortened
from bot.present.fleet import next_race_heading, too_few
from bot.present.post_series import series_name
from bot.present.standings_rules import progress
from bot.present.voice import Voice
from bot.service.members.my_boat import MyBoat, Standing
from bot.service.results.sheet import RaceSheet

MAX_RACES = 6
ALL_BUT_SURE = 0.99


def my_boat_card(say: Voice, scorings: Sequence[MyBoat]) -> Card:
    main = scorings[0]
    card = Card(say.show(main.boat.name))
    for mine in scorings:
        heading = say("mine.scoring", course=mine.boat.course.name) if scorings[1:] else ""
        results = (_result(say, race, mine.boat.name) for race in mine.races[-MAX_RACES:])
        card.add(heading, *results)
        for standing in mine.tables:
            card.add(*_standing(say, standing))
        if mine.fleet.upcoming:
            card.add(next_race_heading(say, mine.fleet), _chance_next_time(say, mine))
        if mine is main:
            card.add(_rival(say, mine))
    card.add(*_what_crews_have_said(say, main))
    return card


def _result(say: Voice, race: RaceSheet, boat: str) -> str:
    name = say.race(race)
    result = race.results.get(boat)
    if not result or result.code == "DNC":
        return say("mine.did_not_sail", race=name)
    if boat not in race.places:
        return say("mine.coded", race=name, code=result.code or "–")
    placed = say("mine.placed", race=name, place=race.places[boat], finishers=len(race.places))
    in_class = (
        say("mine.in_class", place=places[boat], name=boat_class)
        for boat_class, places in race.places_by_class.items()
        if boat in places
    )
    return joined(placed, gap(say, race, boat), *in_class, by=" · ")


def _standing(say: Voice, standing: Standing) -> list[str]:
    standings, line, _ = standing
    return [
        say("bold", value=series_name(say, standings)),
        progress(say, standings),
        _place(say, standing) if line.ranked else say("mine.unranked"),
        _racing_for(say, standing),
    ]


def _place(say: Voice, standing: Standing) -> str:
    standings, line, _ = standing
    boats = len(standings.lines)
    if standings.table.ranked_on:  # an average, say, and so not points
        return say("mine.rank", rank=line.rank, boats=boats)
    place = say("boat.rank", rank=line.rank, boats=boats, points=float(line.net))
    ahead = [each for each in standings.lines if each.rank < line.rank]
    if not ahead or not standings.races_left:
        return place
    points = round(abs(float(line.net - ahead[-1].net)), 2)
    key = "mine.behind" if points else "mine.level"
    return joined(place, say(key, points=points, boat=shortened(ahead[-1].name)), by="\n")


def _racing_for(say: Voice, standing: Standing) -> str:
    standings, line, goal = standing
    if standings.has_won(line):
        return say("mine.has_won" if len(standings.champions) == 1 else "mine.shares")
    if not goal:
        return ""
    if goal.place == 1:
        return say("mine.title", chance=goal.chance)
    if goal.chance >= ALL_BUT_SURE:
        return say("mine.all_but_sure", place=goal.place)
    return say("mine.racing_for", place=goal.place, chance=goal.chance)


def _chance_next_time(say: Voice, mine: MyBoat) -> str:
    """Return the boat's chance of winning the next race, or else why it has none."""
    fleet = mine.fleet
    boat = mine.boat.name
    if boat in fleet.lineup.ashore:
        return say("mine.ashore")
    if fleet.next_race and boat in fleet.next_race.chances:
        key = "mine.chance_if_sailing" if boat in fleet.lineup.sailing else "mine.chance"
        return say(key, chance=fleet.next_race.chances[boat])
    if boat not in fleet.forecast.entered:
        return say("mine.not_entered")
    if boat in fleet.forecast.waiting:
        return short_of_finishes(say, fleet.forecast, boat)
    return too_few(say, fleet)


def _rival(say: Voice, mine: MyBoat) -> str:
    rival = mine.rival
    if not rival or not rival.chance:
        return ""
    chance = rival.chance.probability
    return say("boat.rival", opponent=rival.opponent, chance=chance, record=record(say, rival))


def _what_crews_have_said(say: Voice, mine: MyBoat) -> list[str]:
    sailing, ashore, _ = mine.fleet.lineup
    return [
        say("sailing.sailing", boats=sorted(sailing)) if sailing else "",
        say("sailing.ashore", boats=sorted(ashore)) if ashore else "",
    ]
