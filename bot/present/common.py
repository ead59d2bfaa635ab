"""Lines that several replies share."""

from bot.present.voice import Markup, Voice
from bot.service.forecasts.forecast import Chance, Forecast
from bot.service.results.sheet import RaceSheet
from model.forecaster import MIN_FINISHES


def interval(say: Voice, chance: Chance) -> Markup:
    return say("interval", low=chance.low, high=chance.high)


def short_of_finishes(say: Voice, forecast: Forecast, boat: str) -> Markup:
    return say("short", boat=boat, finishes=forecast.finishes[boat], needed=MIN_FINISHES)


def basis(say: Voice, forecast: Forecast) -> Markup:
    """What a reply rests on: the season, its last race and the model."""
    key = "basis.dated" if forecast.last_day else "basis.undated"
    return say(
        key,
        season=forecast.season_name,
        date=forecast.last_day,
        model=Markup(forecast.forecaster.name),
    )


def podium(say: Voice, race: RaceSheet) -> list[str]:
    return [
        say("podium", place=place, boat=boat) for boat, place in race.places.items() if place <= 3
    ]


def duration(say: Voice, seconds: float) -> Markup:
    minutes, rest = divmod(round(seconds, 3), 60)
    return Markup(f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{say.show(float(rest), '00.###')}")
