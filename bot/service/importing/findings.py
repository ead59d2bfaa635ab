"""What the stages have found out, apart from their records. The review makes the plan from it."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import NamedTuple

from bot.readers.source import Skipped, SourceRace
from bot.service.importing.holding import Held
from bot.service.importing.questions import Question
from bot.workers.once import once
from storage.records import Listing


class TakenRace(NamedTuple):
    """A race as it was read, and the listing that it became."""

    race: SourceRace
    listing: Listing


class Doubt(NamedTuple):
    """A race in the file that may be a stored one."""

    listing: Listing
    stored_id: str
    has_same_results: bool


class TitleDoubt(NamedTuple):
    """A series in the file that may be a stored one, with another note in its title."""

    title: str
    stored_title: str
    race_ids: tuple[str, ...]


class BoatQuestion(NamedTuple):
    """A question about a boat, with the id of the entry that raised it."""

    question: Question
    entry_id: str


@dataclass(frozen=True)
class Findings:
    """What one stage has found out or, added together with `+`, what several have."""

    skipped: tuple[Skipped, ...] = ()
    held: tuple[Held, ...] = ()
    boat_questions: tuple[BoatQuestion, ...] = ()
    # Each name that was taken to mean a boat of another name, with the id of that boat's entry.
    read_as: tuple[tuple[str, str], ...] = ()
    taken: tuple[TakenRace, ...] = ()  # every race that was matched or found to be new
    doubts: tuple[Doubt, ...] = ()
    title_doubts: tuple[TitleDoubt, ...] = ()
    undone_race_ids: tuple[str, ...] = ()  # of the taken races that only undone changes list
    page_ids: tuple[str, ...] = ()  # of the publications that came as whole pages with a title
    # An entry's id, once for each stored race in which it is a new finisher.
    newcomers: tuple[str, ...] = ()
    # The ids of a newcomer and of a stored entry, once for each race in which the newcomer has
    # that entry's result. It is the sign of a boat that the scorer has renamed.
    same_results: tuple[tuple[str, str], ...] = ()

    def __add__(self, later: "Findings") -> "Findings":
        """Return these findings followed by the later ones."""
        names = (field.name for field in fields(self))
        return Findings(*(getattr(self, name) + getattr(later, name) for name in names))

    @once
    def listings(self) -> Mapping[str, list[Listing]]:
        """Return, by race id, the records of what the upload says about each race.

        A race has several if the upload has it in two series, or in two classes.
        """
        by_race = defaultdict(list)
        for _, listing in self.taken:
            by_race[listing.race_id].append(listing)
        return dict(by_race)

    @once
    def as_read(self) -> Mapping[str, list[SourceRace]]:
        """Return, by race id, each of the upload's races as it was read from its file."""
        by_race = defaultdict(list)
        for race, listing in self.taken:
            by_race[listing.race_id].append(race)
        return dict(by_race)

    def is_held(self, race: SourceRace) -> bool:
        """Return whether this race is to be left unsaved for now, as when it needs an admin.

        Another race with equal results does not count: it must be the same object.
        """
        return id(race) in self._held_races

    @once
    def _held_races(self) -> set[int]:
        """Return the Python `id` of each race that is to be left unsaved for now."""
        return {id(held.race) for held in self.held}
