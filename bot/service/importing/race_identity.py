"""Which stored race, if any, an incoming race is. Labels repeat and dates get corrected."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.names import name_key
from bot.service.importing.draft import NEW, Choice, Draft, Question
from bot.text import Text
from model.results import Race, Result, all_timed, race_number

SAME = "same"


def label_key(label: str) -> str:
    """`R1`, `Race 1` and `1` are one label, and so is the `R1 (2)` of a second series."""
    bare = re.sub(r" ?\(\d+\)$", "", label)
    number = race_number(bare)
    return name_key(bare) if number is None else str(number)


def both_timed(race: Race, other: Race) -> bool:
    return all_timed(race.results) and all_timed(other.results)


def agreement(race: Race, stored: Race, partial: bool = False) -> float:
    """The share of finishers with the same time or, without times, the same place."""
    ours, theirs = race.places, stored.places
    if not ours or not theirs:
        return float(race.results == stored.results)
    finishers = len(ours) if partial else max(len(ours), len(theirs))
    if not both_timed(race, stored):
        return same_places(race, stored) / finishers

    def times(of: Race) -> Counter[tuple[str, float | None]]:
        # A time under a name that the other side lacks may be the same boat.
        return Counter(
            (r.boat if r.boat in ours and r.boat in theirs else "", r.seconds)
            for r in of.results
            if r.finished
        )

    return (times(race) & times(stored)).total() / finishers


def same_places(race: Race, stored: Race) -> int:
    """Counted among the boats that finished both, so that one disqualification shifts nobody."""
    ours, theirs = race.places, stored.places
    shared = ours.keys() & theirs.keys()
    ranked = (sorted(shared, key=lambda boat: (places[boat], boat)) for places in (ours, theirs))
    return sum(a == b for a, b in zip(*ranked, strict=True))


def rows_of_class(race: Race, key: str) -> tuple[Result, ...]:
    """The rows that an upload of the class with this key speaks for: its own and classless ones."""
    return tuple(row for row in race.results if not key or name_key(row.boat_class) in ("", key))


class RaceMatcher:
    """Matches one batch against its course and season, by the surest rule first."""

    def __init__(self, races: Sequence[Race], stored: Sequence[Race], boat_class: str) -> None:
        self._races, self._class = races, name_key(boat_class)
        self._free = {race.id: race for race in stored}
        self._index: dict[tuple[str, object], list[Race]] = defaultdict(list)
        for race in stored:
            keys = [
                ("day", race.date),
                ("label", label_key(race.label)),
                *(("id", i) for i in race.sources.values()),
            ]
            for key in keys:
                self._index[key].append(race)
        self._per_day = Counter(race.date for race in races)
        self.matches: dict[int, Race] = {}
        self.questions: list[Question] = []

    def run(self, draft: Draft) -> None:
        for rule in (
            self._by_source,
            self._by_day_and_label,
            self._by_day,
            self._by_label,
            self._by_series,
        ):
            for at, race in self._unmatched():
                if stored := next(rule(race), None):
                    self._match(at, stored)
        for at, race in self._unmatched():
            if stored := max(
                self._doubts(race), key=lambda other: self._agreement(race, other), default=None
            ):
                answer = draft.answer("race-is", race.title)
                if answer == SAME:
                    self._match(at, stored)
                elif answer != NEW:
                    choices = [
                        Choice(SAME, Text("choice.same_race")),
                        Choice(NEW, Text("choice.new_race")),
                    ]
                    text = Text("ask.race", race=race, stored=stored)
                    undated = not (race.date and stored.date)
                    proposal = SAME if undated and self._agreement(race, stored) == 1 else ""
                    self.questions.append(
                        Question("race-is", race.title, text, choices, proposal=proposal)
                    )

    def _unmatched(self) -> list[tuple[int, Race]]:
        return [(at, race) for at, race in enumerate(self._races) if at not in self.matches]

    def _match(self, at: int, stored: Race) -> None:
        self.matches[at] = self._free.pop(stored.id)

    def _candidates(self, kind: str, value: object) -> list[Race]:
        return [race for race in self._index[kind, value] if race.id in self._free]

    def _comparable(self, stored: Race) -> Race:
        """The stored race without the rows of other classes."""
        if not self._class:
            return stored
        return replace(stored, results=rows_of_class(stored, self._class))

    def _agreement(self, race: Race, stored: Race) -> float:
        return agreement(race, self._comparable(stored), partial=bool(self._class))

    def _suspect(self, race: Race, stored: Race) -> bool:
        """Same day and label, yet it disagrees and has no label, another id or other boats."""
        other_id = any(stored.sources.get(key, own) != own for key, own in race.sources.items())
        unlabelled = not race.label and len(self._per_day) == 1
        boats = {row.boat for row in self._comparable(stored).results}
        strangers = boats and boats.isdisjoint(row.boat for row in race.results)
        return bool(other_id or unlabelled or strangers) and self._agreement(race, stored) <= 0.5

    def _by_source(self, race: Race) -> Iterator[Race]:
        for source_id in race.sources.values():
            yield from self._candidates("id", source_id)

    def _by_day_and_label(self, race: Race) -> Iterator[Race]:
        found = [
            s
            for s in self._candidates("day", race.date)
            if label_key(s.label) == label_key(race.label)
        ]
        if len(found) > 1:
            found.sort(key=lambda s: (-self._agreement(race, s), s.label != race.label))
        return (stored for stored in found if race.date and not self._suspect(race, stored))

    def _by_day(self, race: Race) -> Iterator[Race]:
        if race.date and self._per_day[race.date] == len(self._index["day", race.date]) == 1:
            for stored in self._candidates("day", race.date):
                if not self._comparable(stored).results or self._agreement(race, stored) > 0.5:
                    yield stored

    def _by_label(self, race: Race) -> Iterator[Race]:
        """The same results under a new date, or where one side has none."""
        for share, stored in self._namesakes(race):
            if share == 1 and (
                not (race.date and stored.date)
                or (race.places and both_timed(race, stored))
                or self._order_is_proof(race, abs((race.date - stored.date).days))
            ):
                yield stored

    def _by_series(self, race: Race) -> Iterator[Race]:
        """Without dates, small changes are a correction if the file is plainly the same series."""
        if self.matches or len(self._free) == 1:
            yield from (
                s
                for share, s in self._namesakes(race)
                if share > 0.5 and not (race.date and s.date)
            )

    def _namesakes(self, race: Race) -> list[tuple[float, Race]]:
        """Stored races with its label, and how far each agrees, best first."""
        scored = [
            (self._agreement(race, s), s) for s in self._candidates("label", label_key(race.label))
        ]
        return sorted(scored, key=lambda item: (-item[0], item[1].label != race.label))

    def _order_is_proof(self, race: Race, days_moved: int) -> bool:
        """A small fleet may well finish two series' first races in the same order."""
        enough = 3 if days_moved <= 31 else 6
        return bool(race.label) and len(race.places) >= enough and not self._new_series()

    def _new_series(self) -> bool:
        """Whether most of the file's labels are in use for races with other results."""
        best = [found[0][0] for _, race in self._unmatched() if (found := self._namesakes(race))]
        return sum(share <= 0.5 for share in best) >= max(len(self.matches) + best.count(1), 1)

    def _doubts(self, race: Race) -> Iterator[Race]:
        for stored in self._candidates("day", race.date) if race.date else ():
            comparable = self._comparable(stored)
            unlabelled = (
                not (race.label and stored.label) and race.places.keys() & comparable.places.keys()
            )
            same_order = same_places(race, comparable) * 2 > max(len(race.places), 2)
            same_label = label_key(stored.label) == label_key(race.label)
            if unlabelled or same_order or same_label or self._agreement(race, stored) > 0.5:
                yield stored
        for share, stored in self._namesakes(race):
            if not (race.date and stored.date):
                if not race.date or share > 0.5:
                    yield stored
            # A file that lists the series again, but not this stored race, may have moved it.
            elif len(race.places) > 1 and (
                share == 1 or (share > 0.5 and (self.matches or both_timed(race, stored)))
            ):
                yield stored
        for stored in self._candidates("day", None) if race.date else self._free.values():
            share = self._agreement(race, stored) if len(race.places) > 2 else 0
            if share > 0.5 and (
                not (race.label and stored.label) or (share == 1 and len(race.places) > 3)
            ):
                yield stored  # one side knows only the date, and the other only a label
