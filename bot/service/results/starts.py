"""Which races of sibling courses are one start, scored in two ways.

No source says so, and each scoring may number its races apart. The first rule that picks out one
race on each course decides:

1. The same day and label.
2. The same day and starting time.
3. The same turn in the day, if both courses had equally many races that day.
4. The same day and label once an admin has mended a date.
5. The same series and label, where a date is lacking.
"""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from bot.race_labels import label_key, race_number
from storage.decisions import RaceDecision, RaceEdit
from storage.ledger import Statement
from storage.records import Edition, Listing


@dataclass
class _Heading:
    """All that a race's listings say about when it was sailed."""

    race_id: str
    season: int
    day: dt.date | None = None
    edited_day: dt.date | None = None
    start: dt.time | None = None
    labels: set[tuple[str, str]] = field(default_factory=set)  # series' titles, and its labels
    number: int | None = None
    turn: tuple[int, int] = (1, 1)  # (1, 2) is the first of the day's two races


_Rule = Callable[[_Heading], Iterable[Hashable]]  # gives the keys that the same start would have
_RULES: Sequence[_Rule] = (
    lambda race: {(race.day, label) for _, label in race.labels if race.day},
    lambda race: [(race.day, race.start)] if race.day and race.start else [],
    lambda race: [(race.day, race.turn)] if race.day else [],
    lambda race: {(day, label) for _, label in race.labels if (day := race.edited_day or race.day)},
    lambda race: {(race.season, title, label) for title, label in race.labels},
)


def same_starts(
    listings: Sequence[Statement[Listing]],
    editions: Iterable[Statement[Edition]],
    decisions: Iterable[Statement[RaceDecision]],
) -> dict[str, list[str]]:
    """Return which races are one race scored under several handicaps, as {race id: [other ids]}.

    If Wednesday's race is `a` on the IRC course and `b` on the HPH course, that is {"a": ["b"],
    "b": ["a"]}. A race that is scored only once is left out. The arguments are those courses' saved
    race results, uploads of series, and admins' decisions about races.
    """
    others = defaultdict(list)
    for ours, theirs in combinations(_headings_by_course(listings, editions, decisions), 2):
        for race_id, other_id in _paired(ours, theirs).items():
            others[race_id].append(other_id)
            others[other_id].append(race_id)
    return dict(others)


def _headings_by_course(
    listings: Sequence[Statement[Listing]],
    editions: Iterable[Statement[Edition]],
    decisions: Iterable[Statement[RaceDecision]],
) -> list[list[_Heading]]:
    """Return a list for each course, with the day, start time and labels of each of its races.

    They come from the courses' saved race results, their series' titles and admins' edits of dates.
    """
    titles = {edition.record.publication_id: edition.record.title for edition in editions}
    edits = (decision.record for decision in decisions if isinstance(decision.record, RaceEdit))
    edited_days = {edit.race_id: edit.date for edit in edits if edit.date}
    courses: dict[str, dict[str, _Heading]] = defaultdict(dict)
    for statement in sorted(listings, key=lambda listing: listing.number):
        listing = statement.record
        new = _Heading(listing.race_id, listing.season, edited_day=edited_days.get(listing.race_id))
        race = courses[listing.course_id].setdefault(listing.race_id, new)
        race.day = listing.date or race.day or listing.assumed_date
        race.start = listing.start or race.start
        race.number = race.number or race_number(listing.label)
        race.labels.add((titles.get(listing.publication_id, ""), label_key(listing.label)))
    for races in courses.values():
        _number_turns(races.values())
    return [list(races.values()) for races in courses.values()]


def _number_turns(races: Iterable[_Heading]) -> None:
    """Set each of a course's races' `turn`: (1, 2) for the first of a day's two races.

    A day's races go by starting time, or else by number.
    """
    days = defaultdict(list)
    for race in races:
        days[race.day].append(race)
    for that_day in days.values():
        that_day.sort(key=lambda race: (race.start or dt.time.min, race.number or 0))
        for turn, race in enumerate(that_day, start=1):
            race.turn = turn, len(that_day)


def _paired(ours: Sequence[_Heading], theirs: Sequence[_Heading]) -> dict[str, str]:
    """Return the id of each of our races that is one of theirs, with the id of that race."""
    pairs: dict[str, str] = {}
    for rule in _RULES:
        paired = {*pairs, *pairs.values()}
        our_races = _by_key([race for race in ours if race.race_id not in paired], rule)
        their_races = _by_key([race for race in theirs if race.race_id not in paired], rule)
        for key in sorted(our_races.keys() & their_races.keys(), key=repr):
            race, other = our_races[key], their_races[key]
            if paired.isdisjoint([race.race_id, other.race_id]) and _could_be_one(race, other):
                pairs[race.race_id] = other.race_id
                paired |= {race.race_id, other.race_id}
    return pairs


def _by_key(races: Iterable[_Heading], rule: _Rule) -> dict[Hashable, _Heading]:
    """Return the races by the keys that the rule gives them, less any key that several have."""
    holders = defaultdict(list)
    for race in races:
        for key in rule(race):
            holders[key].append(race)
    return {key: found[0] for key, found in holders.items() if len(found) == 1}


def _could_be_one(race: _Heading, other: _Heading) -> bool:
    """Return whether neither their days nor their starting times show two races to be two."""
    if race.start and other.start and race.start != other.start:
        return False
    if not race.day or not other.day:
        return True
    return bool({race.day, race.edited_day} & {other.day, other.edited_day} - {None})
