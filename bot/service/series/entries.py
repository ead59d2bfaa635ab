"""Who is entered in a series, and what each did and was given in each of its races."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from math import isclose
from typing import NamedTuple

from bot.names import name_key
from bot.service.programme.catalogue import CourseSeries
from bot.service.results.combining import how_much_it_says
from bot.service.results.sheet import RaceSheet
from bot.service.series.redress import order_for_points
from model.records import Placing, Result, Score
from model.series import RaceToScore

ROUNDING = 0.051  # pages show points to a tenth


class Competitor(NamedTuple):
    """Who has a line in the table: a boat, or one of its entries if the club ranks it twice."""

    name: str
    boat: str


class Entries:
    """A series' competitors, and each race's results and published points, ready to be scored.

    Competitors are known by number, in the order of their names.
    """

    def __init__(self, series: CourseSeries) -> None:
        """Gather the competitors and the results of all the series' races."""
        self._series = series
        self._boat_of = series.course.boat_of
        listed = [self._scores_in(race) for race in series.races]
        competitor_of = self._competitors(listed)
        self.competitors = sorted(set(competitor_of.values()))
        numbers = {competitor: number for number, competitor in enumerate(self.competitors)}
        self._number = {entry: numbers[competitor] for entry, competitor in competitor_of.items()}
        self.entry_ids = {number: entry for entry, number in sorted(self._number.items())}
        self.second_lines = {e: c.name for e, c in competitor_of.items() if c.name != c.boat}
        self._races = [
            self._race(race, scores) for race, scores in zip(series.races, listed, strict=True)
        ]
        self.placings = self.by_number(series.record.table)  # the latest published table
        # For each race, the competitors whose score the page marks as discarded.
        self.bracketed = [
            {self._number[entry] for entry, score in scores.items() if score.discarded}
            for scores in listed
        ]
        # The competitors who pay nothing for a race in which the page leaves their cell blank. A
        # page that ranks on an average has no total to show that by.
        self._blanks_are_free = {
            number
            for number, placing in self.placings.items()
            if series.record.ranked_on or self._adds_up(number, placing)
        }

    def in_each_of(self, sailed: int) -> set[int]:
        """Return the competitors that are listed in every one of the first `sailed` races."""
        return set.intersection(*(race.boats for race in self._races[:sailed]))

    def by_number(self, table: Mapping[str, Placing]) -> dict[int, Placing]:
        """Return a published table keyed by each boat's index in this series, not by entry id.

        Entries that the series no longer has are left out.
        """
        return {self._number[entry]: table[entry] for entry in table if entry in self._number}

    def races(self, sailed: int) -> list[RaceToScore]:
        """Return the first `sailed` races, ready to be scored, for all who had entered by then.

        A boat that is only in the published table counts as entered once all the races are taken.
        """
        races = self._races[:sailed]
        entered = {number for race in races for number in race.boats}
        if sailed == len(self._races):
            entered.update(self.placings)
        return [self._with_absentees(race, entered) for race in races]

    def _scores_in(self, race: RaceSheet) -> dict[str, Score]:
        """Return the published score of each entry that the series counts in this race.

        A score has no points where they must be worked out. Points that an admin gave, as for
        redress, fill such a gap.
        """
        series = self._series
        member = series.members.get(race.id)
        scores = dict(member.scores) if member else {}
        by_class = bool(scores) and _is_scored_by_class(race, scores)
        is_class_of_a_file = bool(series.whole) and not series.is_stored
        # Points given within each class are no use to the combined table, nor the other way round.
        if (series.classes and by_class) or (is_class_of_a_file and not by_class):
            scores = dict.fromkeys(scores, Score())
        # With no published points to go by, as for a pasted race, all who sailed it are scored.
        if not member or (series.is_own and not _has_points(scores)):
            scores = {line.entry_id: Score() for line in race.results.values()}
        for entry in self._outsiders(race, scores):
            del scores[entry]
        awarded = {self._boat_of[edit.entry_id]: edit.points for edit in race.race.corrections}
        for entry, score in scores.items():
            if score.points is None and self._boat_of[entry] in awarded:
                scores[entry] = Score(awarded[self._boat_of[entry]])
        return scores

    def _outsiders(self, race: RaceSheet, scores: Mapping[str, Score]) -> list[str]:
        """Return the entries in `scores` that a class's table must drop as another class's.

        Return none if the series is not a class's. A class that the club publishes itself keeps
        every entry to which the club gave points or a rank.
        """
        series = self._series
        if not series.whole:
            return []
        if not series.is_stored:
            if classes := series.whole.classes_for_untimed(race):
                own = name_key(series.record.boat_class)
                keys = {boat: name_key(name) for boat, name in classes.items()}
                return [entry for entry in scores if keys.get(self._boat_of[entry].name) != own]
            return [entry for entry in scores if not self._is_in_class(race, entry, default=False)]
        unscored = [
            entry
            for entry, score in scores.items()
            if score.points is None and entry not in series.record.table
        ]
        is_listed = race.id in series.members
        return [entry for entry in unscored if not self._is_in_class(race, entry, is_listed)]

    def _is_in_class(self, race: RaceSheet, entry: str, default: bool) -> bool:
        """Return whether the entry sailed this race in the series' class.

        Return `default` if she has no result in it, or her result names no class.
        """
        own = (line for line in race.race.results if line.entry_id == entry)
        line = next(own, None) or race.results.get(self._boat_of[entry].name)
        if not line or not line.boat_class:
            return default
        return name_key(line.boat_class) == name_key(self._series.record.boat_class)

    def _competitors(self, listed: list[dict[str, Score]]) -> dict[str, Competitor]:
        """Return the competitor, and so the line in the table, that each entry counts for.

        A boat's entries share one line, unless a page scores them side by side. If an admin merges
        Auk II into Auk and the club ranks both, the second keeps a line of its own, named by its
        sail number or helm: `Auk (7)`. `listed` holds each race's scores.
        """
        table = self._series.record.table
        entries = set(table).union(*listed)
        boats = {entry: self._boat_of[entry].name for entry in entries}
        competitors = {entry: Competitor(boat, boat) for entry, boat in boats.items()}
        if len(set(boats.values())) == len(boats):
            return competitors
        scored = ([e for e, score in race.items() if score.points is not None] for race in listed)
        twins = defaultdict(set)
        for side_by_side in (table, *scored):
            lines = Counter(boats[entry] for entry in side_by_side)
            for entry in side_by_side:
                if lines[boats[entry]] > 1:
                    twins[boats[entry]].add(entry)
        names_in_use = set(self._series.course.boats)
        for boat, ids in sorted(twins.items()):
            stored = (statement.record for statement in self._series.course.family.entries)
            _, *others = (entry for entry in stored if entry.id in ids)
            plain = self._boat_of[others[0].id].plain_name
            for count, twin in enumerate(others, start=2):
                details = (twin.entrant.sail, twin.entrant.helm, count, twin.id)
                names = (f"{plain} ({detail})" for detail in details if detail and detail != plain)
                own = [twin.entrant.name] if _stem(twin.entrant.name) == _stem(plain) else []
                name = next(name for name in (*own, *names) if name not in names_in_use)
                names_in_use.add(name)
                competitors[twin.id] = Competitor(name, boat)
        return competitors

    def _race(self, race: RaceSheet, scores: Mapping[str, Score]) -> RaceToScore:
        """Return one race ready to be scored: each competitor's place, code and given points."""
        lines = self._lines(race, scores)
        # Redress from a database of format 2 keeps its meaning there: the others move up.
        gave_up_place = {
            self._boat_of[edit.entry_id] for edit in race.race.corrections if edit.gives_up_place
        }
        order = order_for_points(
            {
                str(number): line
                for number, line in lines.items()
                if line.finished or self._boat_of[line.entry_id] not in gave_up_place
            }
        )
        return RaceToScore(
            order=[int(tie[0]) if len(tie) == 1 else tuple(map(int, tie)) for tie in order],
            codes={
                number: line.code or "DNF"
                for number, line in lines.items()
                if line.code or not line.finished
            },
            points={self._number[e]: s.points for e, s in scores.items() if s.points is not None},
        )

    def _lines(self, race: RaceSheet, scores: Mapping[str, Score]) -> dict[int, Result]:
        """Return each competitor's result in the race, by number.

        Where the series has published points, it is the result published beside them. A competitor
        with no result, or who sailed in another class, gets DNC.
        """
        member = self._series.members.get(race.id)
        results = member.results if member and _has_points(scores) else race.race.results
        by_entry = {line.entry_id: line for line in results}
        lines: dict[int, Result] = {}
        for entry in scores:
            line = by_entry.get(entry) or race.results.get(self._boat_of[entry].name)
            # A boat with two lines finishes under only one of them.
            if not line or (line.entry_id != entry and line.entry_id in scores):
                line = Result(entry, "DNC")
            if self._is_another_class(line):
                line = Result(entry, "DNC")
            number = self._number[entry]
            lines[number] = max(lines.get(number, line), line, key=how_much_it_says)
        return lines

    def _is_another_class(self, line: Result) -> bool:
        """Return whether the series scores one class, and this result names a different one."""
        boat_class = self._series.record.boat_class
        return bool(boat_class) and name_key(line.boat_class) not in ("", name_key(boat_class))

    def _adds_up(self, number: int, placing: Placing) -> bool:
        """Return whether a competitor's published total is the sum of her published points.

        If it is, the club charges her nothing for a race in which her cell is blank.
        """
        points = [race.points.get(number) or 0 for race in self._races]
        if placing.total is not None:
            return isclose(sum(points), placing.total, abs_tol=ROUNDING)
        counted = (
            score
            for score, discarders in zip(points, self.bracketed, strict=True)
            if number not in discarders
        )
        return placing.net is not None and isclose(sum(counted), placing.net, abs_tol=ROUNDING)

    def _with_absentees(self, race: RaceToScore, entered: set[int]) -> RaceToScore:
        """Return the race with a score for each entered boat that it does not list.

        Such a boat gets DNC, with the points that the club gave the race's other DNC boats if those
        agree. She gets a blank, which costs nothing, if her published total shows that the club
        does so.
        """
        absent = entered - race.boats
        blank = absent & self._blanks_are_free if race.points else set()
        points = {**race.points, **dict.fromkeys(blank)}
        for_dnc = (race.points.get(boat) for boat, code in race.codes.items() if code == "DNC")
        if (given := points_for_absence(for_dnc)) is not None:
            points |= dict.fromkeys(absent - blank, given)
        codes = {**race.codes, **dict.fromkeys(absent - blank, "DNC")}
        return replace(race, codes=codes, points=points)


def points_for_absence(for_dnc: Iterable[float | None]) -> float | None:
    """Return the points that all of a race's DNC boats were given, or None unless they agree."""
    given = set(for_dnc)
    return given.pop() if len(given) == 1 else None


def _stem(name: str) -> str:
    """Return a name without the class or number in brackets after it: `Auk (7)` gives `Auk`."""
    return name.partition(" (")[0]


def _has_points(scores: Mapping[str, Score]) -> bool:
    """Return whether any of these scores has published points."""
    return any(score.points is not None for score in scores.values())


def _is_scored_by_class(race: RaceSheet, scores: Mapping[str, Score]) -> bool:
    """Return whether these points were given within each class, and not across the fleet.

    They were if the best boat of each of several classes has under 2 points, though only one boat
    won the race. A tie for first scores 1.5.
    """
    best: dict[str, float] = {}
    for line in race.race.results:
        points = scores.get(line.entry_id, Score()).points
        if line.boat_class and line.finished and points is not None:
            key = name_key(line.boat_class)
            best[key] = min(points, best.get(key, points))
    return len(best) > 1 and max(best.values()) < 2 and len(race.order[0]) == 1


def entries_of(series: CourseSeries) -> Entries:
    """Return the series' competitors and races ready to be scored, worked out only once."""
    return series.kept(Entries)
