"""The export's `discards` column, which says enough of a series' rules to give the same table."""

from collections.abc import Sequence

from bot.service.programme.catalogue import CourseSeries, as_scored
from bot.service.results.club import ClubResults
from bot.service.series.discards import in_force, inferred_steps
from bot.service.series.published import published_discards
from bot.service.series.table import table_after
from model.records import Series


def rules_cell(results: ClubResults, series: Series) -> str:
    """Return a series' cell, such as `2`, `from 6 9 12` or `none`, then `high` or `starters`."""
    steps = series.chosen.discards_from
    if steps is None:
        steps = series.listed.discards_from or None
    scored = as_scored(results, series)
    words = [scored.kept(_discards_to_state, steps) if scored else ""]
    if steps is not None:
        words += ["from", *map(str, steps)] if steps else ["none"]
    if series.high_points:
        words.append("high")
    if series.chosen.non_finishers == "starters":
        words.append("starters")
    return " ".join(filter(None, words))


def _discards_to_state(series: CourseSeries, steps: Sequence[int] | None) -> str:
    """Return how many discards the series' table has now, unless that is unknown or `steps` say it.

    It is not always the number that was published. A page's 2 discards after 8 races may be 1 once
    a race is void, and an export has neither that race nor the page's ranks to show it.
    """
    races, discards = _races_and_discards(series)
    if steps is None and series.classes and series.classes[0].is_stored:
        # A course's table of all its classes goes by the discards of the first of them.
        class_races, class_discards = _races_and_discards(series.classes[0])
        steps = inferred_steps({class_races: class_discards}, races)
    if steps is not None:
        return "" if discards == in_force(steps, races) else str(discards)
    has_a_rule = table_after(series, len(series.races)).rules.steps_from != "unknown"
    return str(discards) if has_a_rule or published_discards(series) else ""


def _races_and_discards(series: CourseSeries) -> tuple[int, int]:
    """Return how many races a series' latest table scores, and how many of them it discards."""
    table = table_after(series, len(series.races))
    return table.scoring.scored_races, table.discards
