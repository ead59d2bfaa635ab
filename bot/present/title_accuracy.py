"""How the title chances scored, in words and as JSON."""

from bot.present.voice import Voice
from bot.service.series.accuracy import TitleAccuracy

ENOUGH_SERIES = 20  # the forecasts of one series stand or fall together


def title_lines(say: Voice, titles: TitleAccuracy) -> list[str]:
    scores = titles.scores
    brier = say(
        "scores.titles",
        own=float(scores.brier),
        gap=float(scores.gap_brier),
        leader=float(scores.leader_brier),
    )
    return [
        say("accuracy.titles", forecasts=scores.forecasts, series=titles.series),
        say("accuracy.favourites", given=scores.favourite_chance, won=scores.favourite_won),
        say("accuracy.title_places", covered=scores.places_covered),
        "" if say.discord else brier,
        say("accuracy.few_series") if titles.series < ENOUGH_SERIES else "",
    ]


def title_json(titles: TitleAccuracy | None) -> dict[str, float] | None:
    return {"series": titles.series, **titles.scores._asdict()} if titles else None
