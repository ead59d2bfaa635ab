"""A series' table under Appendix A of the Racing Rules of Sailing, and who will win it.

    series = SeriesSoFar([RaceToScore([4, 0, 2], {7: "DNF"}), ...], SeriesRules(12, (4, 8, 12)))
    standings(series)                        # the table, leader first
    title_chances(series, belief, orders)    # by simulating the races that are left
    certainties(series)                      # who has won, and who cannot
    score_title_forecasts(past)              # once a series has ended

Boats keep the numbers that they have in the course's history and belief.
"""

from model.series.certainty import Certainties, certainties
from model.series.chances import Supposition, TitleChance, chances_among, title_chances
from model.series.evaluation import PastForecast, TitleScores, score_title_forecasts
from model.series.races import RaceToScore, SeriesSoFar
from model.series.table import RaceScore, RankedBoat, TieBreak, standings, standings_with

__all__ = [
    "Certainties",
    "PastForecast",
    "RaceScore",
    "RaceToScore",
    "RankedBoat",
    "SeriesSoFar",
    "Supposition",
    "TieBreak",
    "TitleChance",
    "TitleScores",
    "certainties",
    "chances_among",
    "score_title_forecasts",
    "standings",
    "standings_with",
    "title_chances",
]
