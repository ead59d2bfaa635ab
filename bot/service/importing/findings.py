"""What turned up while an upload was laid over the records, for the preview and its questions."""

from collections import Counter
from dataclasses import dataclass, field

from bot.importers.source import Skipped
from bot.service.importing.matching.race_pairs import Pair
from bot.service.importing.questions import Question

Origin = tuple[str, str, int]  # of a race in a file: its fleet, its series' title, its index there


@dataclass
class Findings:
    """Races and series are given by id, and boats by the id of an entry."""

    races: dict[str, None] = field(default_factory=dict)  # in the upload's order
    origins: dict[str, list[Origin]] = field(default_factory=dict)
    series: dict[str, None] = field(default_factory=dict)
    entries: set[str] = field(default_factory=set)
    questions: list[Question] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    read_as: dict[str, str] = field(default_factory=dict)  # by the name as written
    removed: list[tuple[str, str]] = field(default_factory=list)  # race and boat
    unlisted: list[tuple[str, str]] = field(default_factory=list)  # finishers that stay even so
    races_unlisted: set[str] = field(default_factory=set)  # of a series whose page lacks them
    races_in_doubt: list[Pair] = field(default_factory=list)
    edits_in_dispute: list[str] = field(default_factory=list)
    edits_kept: list[str] = field(default_factory=list)
    # How often a boat was new to a stored race, and how often it then had another's result.
    newly_listed: Counter[str] = field(default_factory=Counter)
    same_results: Counter[tuple[str, str]] = field(default_factory=Counter)
