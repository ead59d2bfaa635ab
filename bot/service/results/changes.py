"""A race before and after a change."""

from dataclasses import replace
from typing import NamedTuple

from bot.service.results.club import ClubResults
from bot.service.results.sheet import RaceSheet
from storage.records import Edit


class RaceChange(NamedTuple):
    before: RaceSheet | None
    after: RaceSheet  # with no results, if the race is gone

    @property
    def is_same(self) -> bool:
        return self.before is not None and self.before.as_seen == self.after.as_seen


def changes_to_stored_races(results: ClubResults, edit: Edit) -> list[RaceChange]:
    """With the boats named as they are now."""
    changes = []
    for course in results.stored.values():
        for sheet in (each for each in course.stored if each.id in edit.races):
            race = edit.races[sheet.id] or replace(sheet.race, results=())
            if all(line.entry_id in course.boat_of for line in race.results):
                changes.append(RaceChange(sheet, course.sheet(race)))
    return changes
