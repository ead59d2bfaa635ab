"""Answers as JSON, at full precision. These shapes are promised in docs/reference/json.md."""

from collections.abc import Sequence

from bot.service.forecasts.fleet import FleetView
from bot.service.forecasts.forecast import Chance, Forecast
from bot.service.forecasts.odds import Odds
from bot.service.programme.next_race import NextRace
from bot.service.results.sheet import RaceSheet

Json = dict[str, object]
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


def _basis(forecast: Forecast) -> Json:
    return {
        "course": forecast.course,
        "season": forecast.season,
        "model": forecast.forecaster.name,
        "last_race": forecast.last_day and forecast.last_day.isoformat(),
    }


def _chance(chance: Chance | None) -> Json:
    return chance._asdict() if chance else dict.fromkeys(Chance._fields)


def odds_json(odds: Odds) -> list[Json]:
    return [
        {
            "boat": matchup.boat,
            "opponent": matchup.opponent,
            **_basis(matchup.forecast),
            **_chance(matchup.chance),
            "wins": matchup.wins,
            "losses": matchup.losses,
            "ties": matchup.ties,
        }
        for matchup in odds.matchups
    ]


def _which_race(race: NextRace) -> Json:
    return {
        "next_race_series": race.series and race.series.name,
        "next_race_weekday": None if race.weekday is None else WEEKDAYS[race.weekday],
        "next_race_day": race.listed_day and race.listed_day.isoformat(),
    }


def fleet_json(fleets: Sequence[FleetView]) -> list[Json]:
    """Programs get the odds even when it is too early or too late to show them, and are told so."""
    rows = []
    for fleet in fleets:
        forecast = fleet.forecast
        outlooks = {outlook.boat: outlook for outlook in fleet.provisional_outlooks}
        next_race = fleet.provisional_next_race.chances
        for boat in dict.fromkeys([*outlooks, *forecast.qualified, *forecast.waiting]):
            outlook = outlooks.get(boat)
            rows.append(
                {
                    **_basis(forecast),
                    "class": forecast.boat_class or None,
                    "boat": boat,
                    "finishes": forecast.finishes[boat],
                    **_chance(outlook.win if outlook else None),
                    "next_race": next_race.get(boat),
                    **_which_race(fleet.upcoming or NextRace()),
                    "season_over": fleet.season_is_over,
                    "top_three": outlook.top_three if outlook else None,
                    "too_early": not fleet.outlooks,
                    "away": boat in fleet.away,
                }
            )
    return rows


def race_json(races: Sequence[RaceSheet]) -> list[Json]:
    return [
        {
            "course": race.course.name,
            "date": race.date and race.date.isoformat(),
            "race": race.label,
            "place": race.places.get(boat),
            "boat": boat,
            "status": result.code,
            "corrected_seconds": result.seconds,
        }
        for race in races
        for boat, result in race.lines
    ]
