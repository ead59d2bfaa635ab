"""A course's races, each from its listings and from what admins have decided about it."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count, groupby

from bot.names import name_key
from bot.race_labels import label_key
from bot.service.results.combining import Roster, combine, in_full
from bot.service.results.corrections import corrected, summed_up, with_edit_of_sibling
from bot.service.results.families import Family
from model.records import Course, Race
from storage.decisions import EditsDropped, EditsKept, RaceDecision, RaceEdit, Voiding
from storage.ledger import Statement
from storage.records import Listing


@dataclass(frozen=True)
class RaceSources:
    """A race, together with the listings and admins' edits that it was worked out from."""

    race: Race
    as_published: Race  # before any admin's edit
    statements: Sequence[Statement[Listing]]  # of its listings, oldest first
    listings: Sequence[Listing]  # the same, with `Frida` read as another's `Frida, DEN 101`
    edits: Sequence[RaceEdit]  # in the order made. One from another scoring has that race's id
    kept_against: frozenset[str]  # digests of published versions that an admin kept edits against

    @property
    def is_typed(self) -> bool:
        """Return whether the race has only been pasted in by an admin, and is in no file yet."""
        return all(listing.author == "paste" for listing in self.listings)

    @property
    def is_corrected(self) -> bool:
        """Return whether the race is edited or void, or a series has taken back a result in it."""
        withdrawn = any(listing.withdrawn for listing in self.listings)
        return bool(self.edits) or self.race.void or withdrawn

    def uncorrected(self) -> "RaceSources":
        """Return the race with no edit or void, and with each series' own results left in it."""
        listings = [replace(listing, withdrawn=()) for listing in self.listings]
        return replace(self, race=self.as_published, listings=listings, edits=())

    @property
    def edits_to_apply(self) -> list[RaceEdit]:
        """Return the admins' edits that are not already part of the race's stored results.

        A database upgraded from format 2 has its old edits built into those results. They must be
        applied again once the race has been uploaded or fetched anew.
        """
        included = all(listing.includes_edits for listing in self.listings)
        return [edit for edit in self.edits if not (included and edit.is_in_listings)]


def work_out_races(course: Course, family: Family, roster: Roster) -> dict[str, RaceSources]:
    """Return the course's races by id, in the order first saved."""
    statements_of = defaultdict(list)
    for statement in family.listings:
        if statement.record.course_id == course.id:
            statements_of[statement.record.race_id].append(statement)
    decisions_of = defaultdict(list)
    for decision in family.about_races:
        for race_id in family.races_reached_by(decision.record):
            decisions_of[race_id].append(decision)
    lengths = Counter(
        publication_id
        for statements in statements_of.values()
        for publication_id in {statement.record.publication_id for statement in statements}
    )
    labels = _Labels()
    races = {}
    for race_id, statements in statements_of.items():
        published = _as_published(course, statements, lengths, roster)
        sources = _decided(course, published, decisions_of[race_id], roster)
        races[race_id] = replace(sources, race=labels.told_apart(sources.race))
    return races


def _as_published(
    course: Course,
    statements: Sequence[Statement[Listing]],
    lengths: Mapping[str, int],
    roster: Roster,
) -> RaceSources:
    """Return one race as the club's files give it, before any admin's edit or void.

    `statements` are each file's version of the race, in the order first saved. `lengths` has each
    uploaded series' number of races, since the race takes its label from the longest.
    """
    oldest_first = _oldest_first(statements)
    listings = in_full([statement.record for statement in oldest_first], roster)
    dates = [listing.date for listing in listings if listing.date]
    dates = dates or [listing.assumed_date for listing in listings if listing.assumed_date]
    date = dates[-1] if dates else None
    published = [listing.published for listing in listings if listing.published]
    labels = (listing.label for listing in _by_claim_to_label(statements, lengths))
    label = next(filter(None, labels), "")
    # `R3` stays `R3` when a later file writes `Race 3`.
    spellings = (statement.record.label for statement in statements)
    race = Race(
        listings[0].race_id,
        course.id,
        course.season_of(date) if date else statements[0].record.season,
        date,
        next(spelling for spelling in spellings if label_key(spelling) == label_key(label)),
        combine(listings, roster),
        position=statements[0].first,
        start=min((listing.start for listing in listings if listing.start), default=None),
        published=min(published) if published and not date else None,
        is_fetched=listings[-1].author == "site",
        saved=oldest_first[-1].made,
    )
    return RaceSources(race, race, oldest_first, listings, (), frozenset())


def _oldest_first(statements: Sequence[Statement[Listing]]) -> list[Statement[Listing]]:
    """Sort the saved versions of one race so that each overrules those before it.

    That is the order in which they were last saved. Within one upload the version with most boats
    comes last, so that a page's divisions do not overrule its overall result.
    """
    in_order = sorted(statements, key=lambda statement: statement.number)
    return [
        statement
        for _, of_upload in groupby(in_order, lambda statement: statement.change_id)
        for statement in sorted(of_upload, key=lambda statement: len(statement.record.results))
    ]


def _by_claim_to_label(
    statements: Sequence[Statement[Listing]], lengths: Mapping[str, int]
) -> list[Listing]:
    """Return the saved versions of one race, first the one whose label, such as R7, it is to have.

    R7 of the summer series may be R1 of a trophy. So the series with most races in `lengths` comes
    first, unless results that are in no series have been saved since.
    """
    in_series = [statement for statement in statements if statement.record.publication_id]
    in_series.sort(key=lambda statement: -lengths[statement.record.publication_id])
    bare = [statement for statement in statements if not statement.record.publication_id]
    latest_first = sorted([*in_series[:1], *bare], key=lambda statement: -statement.number)
    return [statement.record for statement in (*latest_first, *in_series[1:])]


def _decided(
    course: Course,
    sources: RaceSources,
    decisions: Sequence[Statement[RaceDecision]],
    roster: Roster,
) -> RaceSources:
    """Return a published race with admins' decisions applied: its edits, and any void.

    `decisions` are in the order made, and include those that reach it from a sibling course.
    """
    race = sources.race
    edits: list[RaceEdit] = []
    kept_against: set[str] = set()
    for statement in decisions:
        match statement.record:
            case RaceEdit() as edit:
                if edit.race_id == race.id:
                    with_it = [*edits, edit]
                else:
                    with_it = with_edit_of_sibling(edits, edit, race.results, roster.boat_of)
                if with_it == edits:  # nothing in it concerns this scoring
                    continue
                edits = with_it
                kept_against.clear()
                if statement.number > sources.statements[-1].number:  # the admin had the last word
                    race = replace(race, saved=statement.made, is_fetched=False)
            case EditsKept(version=version):
                kept_against.add(version)
            case EditsDropped(race_id=race_id):
                # To take the file's word for another scoring withdraws only what came from there.
                edits = [edit for edit in edits if race_id not in (race.id, edit.race_id)]
            case Voiding(void=void):
                race = replace(race, void=void)
    sources = replace(sources, edits=edits, kept_against=frozenset(kept_against))
    for edit in sources.edits_to_apply:
        race = _edited(course, race, edit, roster)
    if edits:
        corrections = (correction for edit in edits for correction in edit.corrections)
        race = replace(race, corrections=tuple(summed_up(corrections, roster.boat_of)))
    return replace(sources, race=race)


def _edited(course: Course, race: Race, edit: RaceEdit, roster: Roster) -> Race:
    """Return the race with one edit's date, label and results."""
    if edit.date:
        race = replace(race, date=edit.date, season=course.season_of(edit.date), published=None)
    results = corrected(race.results, edit.corrections, roster.boat_of)
    return replace(race, label=edit.label or race.label, results=results)


class _Labels:
    """Gives each of a course's races a date and label that no other in its season has.

    Two series may both have an undated R1. An export would show those as one race.
    """

    def __init__(self) -> None:
        """Start with no label in use."""
        self._days: dict[tuple[int, str], set[dt.date | None]] = defaultdict(set)
        self._numbers: dict[object, count[int]] = defaultdict(lambda: count(2))

    def told_apart(self, race: Race) -> Race:
        """Return the race, relabelled as in `R1 (2)` if an earlier one has its label and date.

        Its label is then noted as being in use.
        """
        label = race.label
        while not self._is_free(race, label):
            number = next(self._numbers[race.season, label_key(race.label), race.date])
            label = f"{race.label} ({number})".strip()
        self._days_with(race.season, label).add(race.date)
        return race if label == race.label else replace(race, label=label)

    def _is_free(self, race: Race, label: str) -> bool:
        """Return whether a race can have this label: nobody has it, or only on other days.

        An undated race could be on any day, so it shares its label with no other.
        """
        days = self._days_with(race.season, label)
        return not days or bool(race.date and not days & {None, race.date})

    def _days_with(self, season: int, label: str) -> set[dt.date | None]:
        """Return the days of the season's races so far that have this label. Callers add to it."""
        # `label_key` drops a number in brackets, which here is what makes a label free.
        return self._days[season, name_key(label) if label.endswith(")") else label_key(label)]
