"""How the forecasts would have scored on a club's own races."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from bot.service.context import Context
from bot.service.forecasts.forecast import numbered
from bot.service.forecasts.next_race_scores import WinnerScore, score_season
from bot.service.forecasts.when import courses_of, latest_season
from bot.service.results.club import CourseResults, seasons_raced
from bot.service.results.sheet import RaceSheet
from bot.text import UserError
from bot.workers.once import once
from bot.workers.progress import step
from model import evaluation, forecaster_for
from model.evaluation import CalibrationBand, ScoredRace
from model.forecaster import MODEL_NAMES, Forecaster
from model.orders import Floats
from model.scored_pairs import brier, log_loss

MIN_DAYS_FOR_PROOF = 5  # a bootstrap over fewer race days is too narrow to trust
ENOUGH_EARLIER_RESULTS = 3600  # on one course: more than most clubs have in all
ENOUGH_WINNERS = 150  # in all courses: for a quick score, a large club's latest races will do
EVEN_LOG_LOSS = 0.68  # a coin scores 0.693
EVEN_SHARE = 0.55  # of matchups won by the favourite, where a coin gets half
LAST_SEASON_BEHIND_DEFAULTS = {"season": 2025, "form": 2026}

SCORES = ["brier", "log_loss", "baseline_brier", "baseline_log_loss"]

Verdict = Literal["better", "unproven", "worse"]


class NextRaceAccuracy(NamedTuple):
    """The mean scores of the forecasts of each race's winner."""

    races: int
    with_turnout: WinnerScore
    if_all_sail: WinnerScore


class CourseScore(NamedTuple):
    """How the odds did on one course, in figures that need no statistics to read."""

    course: str
    matchups: int
    favourite_ahead: int  # of those
    has_enough_races: bool  # to judge by
    is_too_even: bool  # the odds did little or no better than a coin


@dataclass(frozen=True)
class Evaluation:
    """One model's walk-forward scores on some of a club's seasons."""

    forecaster: Forecaster
    seasons: Sequence[int]
    races: Sequence[tuple[RaceSheet, ScoredRace]]
    tuned_seasons: Sequence[int]  # of `seasons`, those in view when prior_sd was chosen
    first_seasons: Mapping[CourseResults, int]  # from which the model learnt on each course
    is_quick: bool

    @once
    def _by_race(self) -> dict[str, Floats]:
        """Return, for each of the `SCORES`, an array with its figure in every race."""
        rows = race_scores(self)
        return {score: np.array([row[score] for row in rows]) for score in SCORES}

    @once
    def means(self) -> dict[str, float]:
        """Return the mean of each of the `SCORES`. Every race weighs the same."""
        return {score: float(self._by_race[score].mean()) for score in SCORES}

    @once
    def by_course(self) -> dict[str, float]:
        """Return each course's mean log loss, by its name."""
        losses = defaultdict(list)
        for (race, _), loss in zip(self.races, self._by_race["log_loss"], strict=True):
            losses[race.course.name].append(loss)
        return {course: float(np.mean(losses[course])) for course in sorted(losses)}

    @once
    def course_scores(self) -> list[CourseScore]:
        """Return a score for each course that raced in these seasons, even if it had no odds."""
        raced = (c for c in self.first_seasons if any(r.season in self.seasons for r in c.races))
        return [self._course_score(course.name) for course in raced]

    def _course_score(self, course: str) -> CourseScore:
        """Return how often the favourite was ahead in one course's matchups."""
        races = [(race, scored) for race, scored in self.races if race.course.name == course]
        matchups = sum(len(scored.forecast) for _, scored in races)
        favourite_ahead = sum(int((scored.forecast > 0.5).sum()) for _, scored in races)
        return CourseScore(
            course,
            matchups,
            favourite_ahead,
            has_enough_races=len({race.date or race.id for race, _ in races}) >= MIN_DAYS_FOR_PROOF,
            is_too_even=course in self.even_courses or favourite_ahead < EVEN_SHARE * matchups,
        )

    def pairs(self, baseline: bool = False) -> Floats:
        """Return, for every pair in every race, the chance given to the boat that was ahead.

        With `baseline`, the chances come from the pairs' head-to-head records, and not the model.
        """
        return np.concatenate([s.baseline if baseline else s.forecast for _, s in self.races])

    @once
    def advantage(self) -> tuple[float, float]:
        """Return the 95% interval of the log loss that the model saves over the pairs' records."""
        return self._interval(self._by_race["baseline_log_loss"] - self._by_race["log_loss"])

    def advantage_over(self, other: "Evaluation") -> tuple[float, float]:
        """Return the 95% interval of the log loss that it saves over another on the same races."""
        return self._interval(other._by_race["log_loss"] - self._by_race["log_loss"])

    def _interval(self, saved: Floats) -> tuple[float, float]:
        """Return the 95% interval of the mean of a figure for each race, by resampling days."""
        return evaluation.block_bootstrap(saved.tolist(), self._days)

    def verdict(self, advantage: tuple[float, float]) -> Verdict:
        """Return whether an interval of log loss saved proves this model better or worse.

        It is "unproven" if the interval holds zero, or there are too few race days.
        """
        low, high = advantage
        if len(set(self._days)) < MIN_DAYS_FOR_PROOF or low <= 0 <= high:
            return "unproven"
        return "better" if low > 0 else "worse"

    @property
    def _days(self) -> list[str]:
        """Return a name for each scored race's day. An undated race is a day of its own."""
        return [str(race.date or race.id) for race, _ in self.races]

    @once
    def bands(self) -> list[CalibrationBand]:
        """Return the matchups in bands of chance, with how often each band's favourites won."""
        return evaluation.calibration(self.pairs())

    @once
    def next_race(self) -> NextRaceAccuracy | None:
        """Return how well each race day's first winner was foretold, or None if none had odds."""
        most = math.ceil(ENOUGH_WINNERS / len(self.first_seasons)) if self.is_quick else None
        scores = []
        for number, (course, first) in enumerate(self.first_seasons.items(), start=1):
            count = len(self.first_seasons)
            with step("progress.scoring", course=course.name, number=number, count=count):
                for season in self.seasons:
                    scores += course.worked_out(score_season, self.forecaster, first, season, most)
        if not scores:
            return None
        with_turnout, if_all_sail = np.mean(scores, axis=0).tolist()
        return NextRaceAccuracy(len(scores), WinnerScore(*with_turnout), WinnerScore(*if_all_sail))

    @property
    def shortened(self) -> bool:
        """Return whether older seasons that the model would have used were left out for speed."""
        wanted = self.forecaster.learns_from(self.seasons[0])
        firsts = self.first_seasons.items()
        return any(first > max(course.races[0].season, wanted) for course, first in firsts)

    @property
    def even_courses(self) -> list[str]:
        """Return the courses on which the odds did little or no better than a coin."""
        return [course for course, loss in self.by_course.items() if loss >= EVEN_LOG_LOSS]

    @property
    def overlaps_defaults(self) -> bool:
        """Return whether these seasons may be among those that the defaults were chosen on."""
        return min(self.seasons) <= LAST_SEASON_BEHIND_DEFAULTS[self.forecaster.name]


def first_season_needed(course: CourseResults, season: int) -> int:
    """Return the earliest season that a quick score of `season` learns from, or 0 for all.

    A long history is cut to the latest seasons before it that together hold enough results.
    """
    results = 0
    for race in reversed(course.races):
        if race.season < season:
            results += len(race.race.results)
            if results >= ENOUGH_EARLIER_RESULTS:
                return race.season
    return 0


def evaluate(
    context: Context,
    seasons: Sequence[int],
    course: str | None,
    forecaster: Forecaster,
    quick: bool = False,
) -> Evaluation:
    """Return how a model's forecasts, each made from earlier races alone, scored in these seasons.

    With no seasons, take the latest. To be `quick`, a large club's history is cut short. Refuse if
    no race had odds.
    """
    courses = courses_of(context, course)
    seasons = sorted(set(seasons)) or [latest_season(courses)]
    stored = seasons_raced(courses)
    for season in set(seasons).difference(stored):
        raise UserError("results.none_in", season=season, seasons=stored)
    first_seasons = {
        results: first_season_needed(results, seasons[0]) if quick else 0 for results in courses
    }
    scored = []
    for number, (results, first) in enumerate(first_seasons.items(), start=1):
        with step("progress.scoring", course=results.name, number=number, count=len(courses)):
            scored += results.worked_out(_scores, forecaster, first, tuple(seasons))
    if not scored:
        raise UserError("accuracy.too_early", seasons=seasons)
    tuned = [s for s in seasons if forecaster.tunable and s in context.settings.tuned_on]
    scored.sort(key=lambda item: item[0].season)
    return Evaluation(forecaster, seasons, scored, tuned, first_seasons, quick)


def _scores(
    course: CourseResults, forecaster: Forecaster, first_season: int, seasons: Sequence[int]
) -> list[tuple[RaceSheet, ScoredRace]]:
    """Return each of a course's races in `seasons` that had odds, with how the odds scored.

    The model learns from `first_season` on.
    """
    races = [race for race in course.races if race.season >= first_season]
    index, orders = numbered(races)
    walk = evaluation.walk_forward(orders, len(index), forecaster, seasons)
    return [(races[scored.index], scored) for scored in walk]


def both_models(context: Context, season: int | None) -> tuple[Evaluation, Evaluation]:
    """Return quick evaluations of a season: of the club's model, and then of the other one."""
    names = sorted(MODEL_NAMES, key=lambda name: name != context.settings.model)
    own, other = (
        evaluate(
            context,
            [season] if season else [],
            None,
            forecaster_for(name, context.settings.prior_sd),
            quick=True,
        )
        for name in names
    )
    return own, other


@dataclass(frozen=True)
class Tuning:
    """How each candidate prior SD scored on one season."""

    season: int
    losses: dict[float, float]  # mean race log loss, by prior SD

    @property
    def chosen(self) -> float:
        """Return the prior SD that had the lowest log loss."""
        return min(self.losses, key=self.losses.__getitem__)


def tune(context: Context, season: int) -> Tuning:
    """Return how the season model scores on a season under each candidate prior SD."""
    losses = {}
    for prior_sd in evaluation.PRIOR_SD_CANDIDATES:
        scored = evaluate(context, [season], None, forecaster_for("season", prior_sd))
        losses[prior_sd] = scored.means["log_loss"]
    return Tuning(season, losses)


def race_scores(result: Evaluation) -> list[dict[str, object]]:
    """Return a row of scores for each race, as `evaluate` gives them in JSON and CSV."""
    return [
        {
            "season": race.season,
            "course": race.course.name,
            "date": race.date and race.date.isoformat(),
            "pairs": len(scored.forecast),
            "brier": brier(scored.forecast),
            "log_loss": log_loss(scored.forecast),
            "baseline_brier": brier(scored.baseline),
            "baseline_log_loss": log_loss(scored.baseline),
            "race": race.label,
        }
        for race, scored in result.races
    ]
