"""Laying a batch over the stored races."""

import datetime as dt
import secrets
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

from bot.names import name_key
from bot.service.importing.placing import Batch
from bot.service.importing.race_identity import label_key
from bot.text import UserError
from model.results import Race, Result, all_timed
from storage.ledger import in_stored_order


class Workbench:
    """The club's races as they would stand, batch by batch."""

    def __init__(self, races: Iterable[Race]) -> None:
        self._by_season: dict[tuple[str, int], dict[str, Race]] = defaultdict(dict)
        self._position = 0
        self._written: set[tuple[str, str]] = set()  # race id and boat
        self.touched: dict[str, None] = {}  # ids, in the upload's order
        for race in races:
            self._put(race)

    def races(self) -> list[Race]:
        return [race for found in self._by_season.values() for race in found.values()]

    def stored_for(self, batch: Batch) -> list[Race]:
        return list(self._by_season[batch.course, batch.season].values())

    def _put(self, race: Race) -> None:
        self._by_season[race.course, race.season][race.id] = race
        self._position = max(self._position, race.position)

    def lay(self, batch: Batch, matches: dict[int, Race], given_date: dt.date | None) -> None:
        """`given_date` goes to the undated races that are new or, if none is, to the last."""
        all_stored = len(matches) == len(batch.races)
        if batch.boat_class:
            self._leave_other_courses(batch)
        laid = []
        for at, race in enumerate(batch.races):
            stored = matches.get(at)
            race = (
                self._over(stored, race, batch)
                if stored
                else replace(race, id=secrets.token_hex(6), position=self._position + 1)
            )
            wants_date = not stored or (all_stored and at == len(batch.races) - 1)
            if given_date and given_date.year == race.season and wants_date and not race.date:
                race = replace(race, date=given_date)
            self._put(race)
            self.touched[race.id] = None
            if batch.boat_class:
                self._written.update((race.id, row.boat) for row in batch.races[at].results)
            if not stored or (stored.date, stored.label) != (race.date, race.label):
                laid.append(race)
        self._tell_apart(laid, self.stored_for(batch))

    def _over(self, stored: Race, race: Race, batch: Batch) -> Race:
        rows = {row.boat: row for row in _with_known_details(race, stored)}
        if batch.boat_class:
            for old in stored.results:
                if name_key(old.boat_class) != name_key(batch.boat_class):
                    rows[old.boat] = self._of_two_classes(stored, old, rows.get(old.boat))
        shared_start = len({row.boat_class for row in rows.values()}) > 1 and batch.boat_class
        keep_label = (
            not race.label or shared_start or label_key(race.label) == label_key(stored.label)
        )
        return replace(
            stored,
            date=race.date or stored.date,
            label=stored.label or race.label if keep_label else race.label,
            results=in_stored_order(rows.values()),
            sources={**stored.sources, **race.sources},
        )

    def _of_two_classes(self, race: Race, old: Result, new: Result | None) -> Result:
        """A boat that changed class is listed in both, as DNC where it did not sail."""
        if not new or (old.boat_class and new.code == "DNC" and old.code != "DNC"):
            return old
        if (
            (race.id, old.boat) in self._written
            and old.finished
            and new.finished
            and old.seconds != new.seconds
        ):
            raise UserError("boat.finished_twice", boat=old.boat, race=race)
        return new

    def _leave_other_courses(self, batch: Batch) -> None:
        """A class that is given another course takes its rows along."""
        key, ids = (
            name_key(batch.boat_class),
            {i for race in batch.races for i in race.sources.values()},
        )
        for race in self.races():
            if race.course != batch.course and race.sources.get(key) in ids:
                rows = tuple(row for row in race.results if name_key(row.boat_class) != key)
                self._put(
                    replace(
                        race,
                        results=rows,
                        sources={k: i for k, i in race.sources.items() if k != key},
                    )
                )
                self.touched[race.id] = None
                if not rows:
                    del self._by_season[race.course, race.season][race.id]

    def _tell_apart(self, laid: Sequence[Race], season: Sequence[Race]) -> None:
        """Number a label that is taken, so that an export shows two races as two."""

        def key(label: str) -> str:
            return name_key(label) if label.endswith(")") else label_key(label)

        fresh = {race.id for race in laid}
        days: dict[str, set[dt.date | None]] = defaultdict(set)
        for race in season:
            if race.id not in fresh:
                days[key(race.label)].add(race.date)
        for race in laid:
            for number in count(1):
                label = race.label if number == 1 else f"{race.label} ({number})".strip()
                taken = days[key(label)]
                if not taken or (race.date and not {None, race.date} & taken):
                    taken.add(race.date)
                    self._put(replace(race, label=label) if number > 1 else race)
                    break


def _with_known_details(race: Race, stored: Race) -> Sequence[Result]:
    """A timed file without classes or places does not wipe them from results that it confirms."""
    bare = not any(row.boat_class or row.place for row in race.results)
    same = [(r.boat, r.code, r.seconds) for r in race.results] == [
        (r.boat, r.code, r.seconds) for r in stored.results
    ]
    return stored.results if bare and same and race.order == stored.order else race.results


def check_comparable(race: Race) -> None:
    classes = {name_key(row.boat_class) for row in race.results if row.finished}
    if len(classes) > 1 and not all_timed(race.results):
        raise UserError(
            "import.classes_need_times", course=race.course, race=race.label or str(race.date)
        )
