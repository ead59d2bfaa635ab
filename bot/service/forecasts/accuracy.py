"""How the forecasts would have scored on a club's own races."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from bot.service.context import Context
from bot.service.forecasts.forecast import numbered
from bot.service.forecasts.when import courses_of, latest_season
from bot.service.results.club import CourseResults
from bot.service.results.sheet import RaceSheet
from bot.text import UserError
from bot.workers.once import once
from bot.workers.progress import step
from model import evaluation, forecaster_for
from model.evaluation import Band, ScoredRace, brier, log_loss
from model.forecaster import MODEL_NAMES, Forecaster
from model.orders import Floats

MIN_DAYS_FOR_PROOF = 5  # a bootstrap over fewer race days is too narrow to trust
ENOUGH_EARLIER_RESULTS = 3600  # on one course: more than most clubs have in all
EVEN_LOG_LOSS = 0.68  # a coin scores 0.693
LAST_SEASON_BEHIND_DEFAULTS = {"season": 2025, "form": 2026}


@dataclass(frozen=True)
class Evaluation:
    forecaster: Forecaster
    seasons: Sequence[int]
    races: Sequence[tuple[RaceSheet, ScoredRace]]
    tuned_seasons: Sequence[int]  # of `seasons`, those in view when prior_sd was chosen
    shortened: bool  # the model would have learnt from older seasons than it was given

    def mean(self, score: Callable[[Floats], float], baseline: bool = False) -> float:
        """Every race weighs the same."""
        return float(
            np.mean([score(s.baseline if baseline else s.forecast) for _, s in self.races])
        )

    def pairs(self, baseline: bool = False) -> Floats:
        return np.concatenate([s.baseline if baseline else s.forecast for _, s in self.races])

    def advantage_over(self, other: Sequence[Floats]) -> tuple[float, float]:
        """The 95% interval of the log loss saved, against other chances for the same races."""
        saved = [
            log_loss(theirs) - log_loss(s.forecast)
            for theirs, (_, s) in zip(other, self.races, strict=True)
        ]
        return evaluation.block_bootstrap(saved, self._days)

    @once
    def advantage(self) -> tuple[float, float]:
        return self.advantage_over([scored.baseline for _, scored in self.races])

    def verdict(self, advantage: tuple[float, float]) -> int:
        """1 if the advantage is proven, -1 if its opposite is, else 0."""
        enough = len(set(self._days)) >= MIN_DAYS_FOR_PROOF
        return enough * ((advantage[0] > 0) - (advantage[1] < 0))

    @property
    def _days(self) -> list[object]:
        return [race.date or race.id for race, _ in self.races]

    @once
    def bands(self) -> list[Band]:
        return evaluation.calibration(self.pairs())

    @property
    def by_course(self) -> dict[str, float]:
        courses = sorted({race.course.name for race, _ in self.races})
        return {
            c: float(
                np.mean([log_loss(s.forecast) for race, s in self.races if race.course.name == c])
            )
            for c in courses
        }

    @property
    def even_courses(self) -> list[str]:
        return [course for course, loss in self.by_course.items() if loss >= EVEN_LOG_LOSS]

    @property
    def overlaps_defaults(self) -> bool:
        """Whether these could be among the seasons on which the built-in settings were chosen."""
        return min(self.seasons) <= LAST_SEASON_BEHIND_DEFAULTS[self.forecaster.name]


def first_season_needed(course: CourseResults, season: int) -> int:
    """For a quick score, a long history is cut to the seasons that hold enough results."""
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
    whole_history: bool = True,
) -> Evaluation:
    courses = courses_of(context, course)
    seasons = sorted(set(seasons)) or [latest_season(courses)]
    stored = sorted({race.season for each in courses for race in each.races})
    for season in set(seasons).difference(stored):
        raise UserError("results.none_in", season=season, seasons=stored)
    scored = []
    shortened = False
    for number, each in enumerate(courses, start=1):
        first = 0 if whole_history else first_season_needed(each, seasons[0])
        shortened |= first > max(each.races[0].season, forecaster.learns_from(seasons[0]))
        with step("progress.scoring", course=each.name, number=number, count=len(courses)):
            scored += each.worked_out(_scores, forecaster, first, tuple(seasons))
    if not scored:
        raise UserError("accuracy.too_early", seasons=seasons)
    tuned = [s for s in seasons if forecaster.tunable and s in context.settings.tuned_on]
    scored.sort(key=lambda item: item[0].season)
    return Evaluation(forecaster, seasons, scored, tuned, shortened)


def _scores(
    course: CourseResults, forecaster: Forecaster, first_season: int, seasons: Sequence[int]
) -> list[tuple[RaceSheet, ScoredRace]]:
    races = [race for race in course.races if race.season >= first_season]
    index, orders = numbered(races)
    walk = evaluation.walk_forward(orders, len(index), forecaster, seasons)
    return [(races[scored.index], scored) for scored in walk]


def both_models(context: Context, season: int | None) -> tuple[Evaluation, Evaluation]:
    """The club's model first, then the other on the same pairs."""
    names = sorted(MODEL_NAMES, key=lambda name: name != context.settings.model)
    own, other = (
        evaluate(
            context,
            [season] if season else [],
            None,
            forecaster_for(name, context.settings.prior_sd),
            whole_history=False,
        )
        for name in names
    )
    return own, other


@dataclass(frozen=True)
class Tuning:
    season: int
    losses: dict[float, float]  # mean race log loss, by prior SD

    @property
    def chosen(self) -> float:
        return min(self.losses, key=self.losses.__getitem__)


def tune(context: Context, season: int) -> Tuning:
    losses = {}
    for prior_sd in evaluation.PRIOR_SD_CANDIDATES:
        scored = evaluate(context, [season], None, forecaster_for("season", prior_sd))
        losses[prior_sd] = scored.mean(log_loss)
    return Tuning(season, losses)


def race_scores(result: Evaluation) -> list[dict[str, object]]:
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
