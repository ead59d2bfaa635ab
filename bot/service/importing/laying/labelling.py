"""Keeping a season's races apart by date and label, so that an export shows two races as two."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import count

from bot.names import name_key
from bot.race_labels import label_key
from model.records import Race


class Labels:
    """One course's."""

    def __init__(self, races: Iterable[Race]) -> None:
        self._days: dict[tuple[int, str], dict[str, dt.date | None]] = defaultdict(dict)
        for race in races:
            self._with(race.season, race.label)[race.id] = race.date

    def _with(self, season: int, label: str) -> dict[str, dt.date | None]:
        return self._days[season, name_key(label) if label.endswith(")") else label_key(label)]

    def told_apart(self, race: Race) -> Race:
        """With a number added to its label, if that is taken."""
        for number in count(1):
            label = race.label if number == 1 else f"{race.label} ({number})".strip()
            days = self._with(race.season, label)
            others = {day for race_id, day in days.items() if race_id != race.id}
            as_stored = (race.id, race.date) in days.items()
            if as_stored or not others or (race.date and not others & {None, race.date}):
                days[race.id] = race.date
                break
        return replace(race, label=label) if number > 1 else race
