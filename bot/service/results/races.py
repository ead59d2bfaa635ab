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
    """A race, with what it was worked out from."""

    race: Race
    as_published: Race  # before any admin's edit
    stated: Sequence[Statement[Listing]]  # oldest first
    listings: Sequence[Listing]  # the same, with short names read in full
    edits: Sequence[RaceEdit]  # in the order made. One from another scoring has that race's id
    kept_against: frozenset[str]  # the published versions that an admin has overruled

    @property
    def is_typed(self) -> bool:
        """Whether it has been pasted, and is in no file yet."""
        return all(listing.author == "paste" for listing in self.listings)

    @property
    def edits_to_apply(self) -> list[RaceEdit]:
        """Return its edits, but for those that the upgrade from format 2 left in its listings.

        Those apply again once a source has listed the race anew.
        """
        included = all(listing.includes_edits for listing in self.listings)
        return [edit for edit in self.edits if not (included and edit.is_in_listings)]


def work_out_races(course: Course, family: Family, roster: Roster) -> dict[str, RaceSources]:
    """Return the course's races by id, in the order first saved."""
    listings = [listing for listing in family.listings if listing.record.course_id == course.id]
    of_race = defaultdict(list)
    for statement in listings:
        of_race[statement.record.race_id].append(statement)
    decided = defaultdict(list)
    for decision in family.about_races:
        for race_id in family.races_reached_by(decision.record):
            decided[race_id].append(decision)
    members = {(each.record.publication_id, each.record.race_id) for each in listings}
    lengths = Counter(publication_id for publication_id, _ in members)
    labels = _Labels()
    races = {}
    for race_id, stated in of_race.items():
        sources = _decided(
            course, _as_published(course, stated, lengths, roster), decided[race_id], roster
        )
        races[race_id] = replace(sources, race=labels.told_apart(sources.race))
    return races


def _as_published(
    course: Course, stated: Sequence[Statement[Listing]], lengths: Mapping[str, int], roster: Roster
) -> RaceSources:
    oldest_first = _oldest_first(stated)
    listings = in_full([each.record for each in oldest_first], roster)
    dates = [each.date for each in listings if each.date]
    dates = dates or [each.assumed_date for each in listings if each.assumed_date]
    date = dates[-1] if dates else None
    published = [each.published for each in listings if each.published]
    headings = _by_claim_to_heading(stated, lengths)
    label = next((each.label for each in headings if each.label), "")
    spellings = (each.record.label for each in stated)
    race = Race(
        listings[0].race_id,
        course.id,
        course.season_of(date) if date else stated[0].record.season,
        date,
        next(each for each in spellings if label_key(each) == label_key(label)),
        combine(listings, roster),
        position=stated[0].first,
        start=min((each.start for each in listings if each.start), default=None),
        published=min(published) if published and not date else None,
        is_fetched=listings[-1].author == "site",
        saved=oldest_first[-1].made,
    )
    return RaceSources(race, race, oldest_first, listings, (), frozenset())


def _oldest_first(stated: Sequence[Statement[Listing]]) -> list[Statement[Listing]]:
    """Within one upload the fullest counts as the latest, so a division never overrules it."""
    in_order = sorted(stated, key=lambda each: each.number)
    uploads = (same for _, same in groupby(in_order, lambda each: each.change_id))
    return [each for same in uploads for each in sorted(same, key=lambda s: len(s.record.results))]


def _by_claim_to_heading(
    stated: Sequence[Statement[Listing]], lengths: Mapping[str, int]
) -> list[Listing]:
    """A race goes by its heading in its longest series, unless a bare table has come since."""
    in_series = [each for each in stated if each.record.publication_id]
    in_series.sort(key=lambda each: -lengths[each.record.publication_id])
    bare = [each for each in stated if not each.record.publication_id]
    latest_first = sorted([*in_series[:1], *bare], key=lambda each: -each.number)
    return [each.record for each in (*latest_first, *in_series[1:])]


def _decided(
    course: Course,
    sources: RaceSources,
    decisions: Sequence[Statement[RaceDecision]],
    roster: Roster,
) -> RaceSources:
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
                if with_it == edits:
                    continue
                edits = with_it
                kept_against.clear()
                if statement.number > sources.stated[-1].number:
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
    """Keeps a season's races apart by date and label, so that an export shows two as two."""

    def __init__(self) -> None:
        self._days: dict[tuple[int, str], set[dt.date | None]] = defaultdict(set)
        self._numbers: dict[object, count[int]] = defaultdict(lambda: count(2))

    def told_apart(self, race: Race) -> Race:
        """With a number added to its label, if that is taken."""
        label = race.label
        while not self._is_free(race, label):
            number = next(self._numbers[race.season, label_key(race.label), race.date])
            label = f"{race.label} ({number})".strip()
        self._taken_on(race.season, label).add(race.date)
        return race if label == race.label else replace(race, label=label)

    def _is_free(self, race: Race, label: str) -> bool:
        days = self._taken_on(race.season, label)
        return not days or bool(race.date and not days & {None, race.date})

    def _taken_on(self, season: int, label: str) -> set[dt.date | None]:
        return self._days[season, name_key(label) if label.endswith(")") else label_key(label)]
