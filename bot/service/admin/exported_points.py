"""The export's `points` and `standing` columns, which say enough to give a series' table again."""

from collections.abc import Mapping
from typing import NamedTuple

from bot.readers.tables.export import NOT_SCORED, WORKED_OUT, goes_without_saying
from bot.service.programme.catalogue import as_scored
from bot.service.results.club import ClubResults
from bot.service.results.combining import by_boat
from bot.service.results.sheet import RaceSheet
from bot.service.series.entries import entries_of, points_for_absence
from bot.service.series.table import SeriesTable, table_after
from model.orders import finishers
from model.records import Result, Score, Series, SeriesRace

AWARDED = "AP"  # the code for points with no finish


class Scored(NamedTuple):
    """A competitor in one race of a series: her points, and her row if the race gives her none."""

    points: float | None  # None if they are worked out under Appendix A
    row: Result


def _standings(table: SeriesTable) -> dict[str, str]:
    """Return each line's `standing` cell by name, or {} if the points alone give the table."""
    is_all_ranked = all(line.ranked for line in table.lines)
    if table.follows_from_scores and is_all_ranked and not table.ranked_on:
        return {}
    heading = table.ranked_on.replace("|", "/")
    cells = {}
    for line in table.lines:
        rank = line.rank if line.ranked else 0
        points_sum = sum(score.points or 0 for score in line.scores)
        cells[line.name] = f"{rank} {line.net:.10g} {points_sum:.10g} {heading}".strip()
    return cells


class SeriesPoints:
    """One series' points, as the export writes them.

    They are usually those that were published. But a race is spelled out, with the points of every
    line in the table, if its rows would otherwise be scored differently when they are imported.
    So is every race of a table that the club ranks in its own way.
    """

    def __init__(self, results: ClubResults, series: Series) -> None:
        """Work out which of the series' races must be spelled out."""
        self._course = results.by_id[series.course_id]
        self._members = self._course.members.get(series.id, {})
        self._spelled_out: dict[str, dict[str, Scored]] = {}  # by race
        self.second_lines: Mapping[str, str] = {}  # each one's name in the table, by entry id
        self.standings: dict[str, str] = {}  # the `standing` cells, by name
        if self._members and (scored := as_scored(results, series)):
            entries = entries_of(scored)
            self.second_lines = entries.second_lines
            table = table_after(scored, len(scored.races))
            self.standings = _standings(table)
            for at, sheet in enumerate(table.races):
                if self.second_lines or self.standings or not self._absentees_follow(table, at):
                    self._spelled_out[sheet.id] = self._from_table(table, at, entries.entry_ids)
        self._with_points = {
            self._course.boat_names[entry_id]
            for race_id, member in self._members.items()
            if not self._course.sources[race_id].race.void
            for entry_id, score in member.scores.items()
            if score.points is not None
        }.union(*self._spelled_out.values())

    def in_race(self, sheet: RaceSheet) -> dict[str, Scored]:
        """Return the competitors that the series scores in a race, by name."""
        return self._spelled_out.get(sheet.id) or self._as_published(sheet)

    def cells(self, scored: Mapping[str, Scored], rows: Mapping[str, Result]) -> dict[str, str]:
        """Return the series' cells for all of a race's `rows`, by name. Some rows need none."""
        cells = {name: f"{s.points:g}" for name, s in scored.items() if s.points is not None}
        has_points = bool(cells)
        if not has_points and len(scored) == len(rows):
            return {}
        for name in rows.keys() - cells.keys():
            is_taken_as_scored = goes_without_saying(rows[name].code, name in self._with_points)
            if name in scored and not (has_points and is_taken_as_scored):
                cells[name] = WORKED_OUT
            elif name not in scored and is_taken_as_scored:
                cells[name] = NOT_SCORED
        return cells

    def _as_published(self, sheet: RaceSheet) -> dict[str, Scored]:
        """Return the boats that the series lists in a race, with any points that it gives them."""
        member = self._members.get(sheet.id) or self._unpublished(sheet)
        return {
            boat: Scored(
                member.scores[line.entry_id].points,
                Result(line.entry_id, AWARDED if line.finished else line.code),
            )
            for boat, line in by_boat(member.results, self._course.boat_names).items()
        }

    def _unpublished(self, sheet: RaceSheet) -> SeriesRace:
        """Return a race that is in no publication, and so has only an admin's points."""
        names = self._course.boat_names
        given = {names[each.entry_id]: each.points for each in sheet.race.corrections}
        scores = {line.entry_id: Score(given.get(boat)) for boat, line in sheet.results.items()}
        return SeriesRace("", sheet.id, sheet.label, scores, tuple(sheet.results.values()))

    def _absentees_follow(self, table: SeriesTable, at: int) -> bool:
        """Return whether the rows of the table's race `at` imply the absent boats' points.

        An absent boat gets what the race's DNC boats got. But the row of a boat with DNC in this
        series shows her finish, if another series has one. And a club may charge nothing for a
        blank, which only its published totals show.
        """
        sheet = table.races[at]
        listed = self._as_published(sheet)
        if all(each.points is None for each in listed.values()):
            return True
        inferred = points_for_absence(
            each.points
            for boat, each in listed.items()
            if sheet.results.get(boat, each.row).code == "DNC"
        )
        race = table.scoring.races[at]
        absent = [line.number for line in table.lines if line.name not in listed]
        return all(
            number in race.codes and race.points.get(number) == inferred for number in absent
        )

    def _from_table(
        self, table: SeriesTable, at: int, entry_ids: Mapping[int, str]
    ) -> dict[str, Scored]:
        """Return every line of the table, with its score in the race `at`."""
        finished = set(finishers(table.scoring.races[at].order))
        return {
            line.name: Scored(
                line.scores[at].points or 0,
                Result(
                    entry_ids[line.number],
                    AWARDED if line.number in finished else line.scores[at].code or "DNC",
                ),
            )
            for line in table.lines
        }
