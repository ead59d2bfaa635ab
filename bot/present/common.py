"""Lines that several replies share."""

from bot.present.voice import Markup, Voice
from bot.service.forecasts.forecast import Chance, Standing
from model.forecaster import MIN_FINISHES
from model.results import Race


def interval(say: Voice, chance: Chance) -> Markup:
    return say("interval", low=chance.low, high=chance.high)


def short_of_finishes(say: Voice, standing: Standing, boat: str) -> Markup:
    return say("short", boat=boat, finishes=standing.finishes[boat], needed=MIN_FINISHES)


def basis(say: Voice, standing: Standing) -> Markup:
    """What a reply rests on: the season, its last race and the model."""
    key = "basis.dated" if standing.last_day else "basis.undated"
    return say(
        key, season=standing.season, date=standing.last_day, model=Markup(standing.forecaster.name)
    )


def podium(say: Voice, race: Race) -> list[str]:
    return [
        say("podium", place=place, boat=boat) for boat, place in race.places.items() if place <= 3
    ]


def duration(say: Voice, seconds: float) -> Markup:
    minutes, rest = divmod(round(seconds, 3), 60)
    return Markup(f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{say.show(float(rest), '00.###')}")
