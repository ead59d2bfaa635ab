"""A stored race, brought up to date from a file that holds it too."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.names import short_id
from bot.race_labels import label_key
from bot.service.importing.findings import Findings
from bot.service.importing.incoming import Incoming, is_timed
from bot.service.importing.laying.merging import Overlay, paired
from bot.service.importing.laying.typed import as_corrections
from bot.service.importing.matching.race_pairs import rows_of_class
from bot.service.importing.questions import Answers
from bot.service.results.corrections import as_they_stand, corrected, with_more
from bot.service.results.rescoring import rescore
from bot.service.results.sheet import RaceSheet
from model.finishing import all_timed, finishing_order, places_in
from model.records import Correction, Corrections, Race, Result, Series, SeriesRace
from storage.records import Records


class SeriesContext:
    """What the updates of one series' races share."""

    def __init__(self, records: Records, incoming: Incoming, series: Series | None) -> None:
        self.records = records
        self.incoming = incoming
        self.series_id = series and series.id
        self.boat_of = records.boats_by_entry(incoming.course_id)
        self.members: dict[str, list[SeriesRace]] = defaultdict(list)  # by race
        for member in records.series_races.values():
            self.members[member.race_id].append(member)
        self.lengths = Counter(member.series_id for member in records.series_races.values())
        self.scores = dict(zip((race.id for race in incoming.races), incoming.scores, strict=True))


class RaceUpdate:
    def __init__(
        self, context: SeriesContext, ours: Race, stored: Race, answers: Answers, findings: Findings
    ) -> None:
        self._context = context
        self._incoming = context.incoming
        self._ours = ours
        self._stored = stored
        self._findings = findings
        members = context.members[stored.id]
        self._own = next((m for m in members if m.series_id == context.series_id), None)
        self._others = [member for member in members if member is not self._own]
        self._own_series = bool(self._own or not self._others or not self._incoming.title)
        self._corrections: Sequence[Correction] = ()
        if typed := as_corrections(self._incoming, ours, stored, context.boat_of):
            self._as_published = stored
            self.race = self._with_corrections(with_more(stored.corrections, typed))
        else:
            self._as_published = self._merged()
            self.race = self._with_edits_settled(answers.keep_edits)

    def rescore(self, series: Series | None) -> None:
        """Call this once the file's own points are stored."""
        records = self._context.records
        has_points = any(s.points is not None for s in self._context.scores[self._ours.id].values())
        if series and has_points and self._corrections:
            rescore(records, self._as_scored(), self.race, self._corrections, only=series.id)
        elif not has_points and not self._incoming.title and self.race != self._stored:
            rescore(records, self._stored, self.race, self._corrections)

    def _as_scored(self) -> Race:
        """As published, without the boats that only an admin has added."""
        boat_of = self._context.boat_of
        listed = {boat_of[line.entry_id] for line in self._ours.results}
        added = {boat_of.get(each.entry_id) for each in self._corrections} - listed
        lines = (line for line in self._as_published.results if boat_of[line.entry_id] not in added)
        return replace(self._as_published, results=tuple(lines))

    def _merged(self) -> Race:
        ours = self._ours
        stored = self._stored
        date = ours.date or stored.date
        published = min(filter(None, (ours.published, stored.published)), default=None)
        return replace(
            stored,
            season=ours.season if ours.date else stored.season,
            date=date,
            label=self._label(),
            results=tuple(sorted(self._results(), key=lambda result: result.entry_id)),
            start=(ours.start or stored.start)
            if self._leads_the_series()
            else stored.start or ours.start,
            published=None if date else published,
            publisher_ids=tuple(sorted({*stored.publisher_ids, *ours.publisher_ids})),
            typed=stored.typed and ours.typed,
        )

    def _leads_the_series(self) -> bool:
        """A race that is in several series goes by the heading that it has in the longest."""
        longest = max((self._context.lengths[each.series_id] for each in self._others), default=0)
        shared_start = any(
            row.boat_class not in ("", self._incoming.boat_class) for row in self._stored.results
        )
        if self._incoming.boat_class and shared_start:
            return False
        return not self._incoming.title or len(self._incoming.races) > longest

    def _label(self) -> str:
        ours = self._ours.label
        stored = self._stored.label
        retitled = ours and label_key(ours) != label_key(stored) and self._leads_the_series()
        return ours if retitled or not stored else stored

    def _results(self) -> list[Result]:
        entries = self._context.records.entries
        pairs = paired(self._ours.results, self._stored.results, entries)
        kept_entry = {ours: self._entry_to_keep(ours, old.entry_id) for ours, old in pairs.items()}
        kept_entry |= {old.entry_id: kept_entry[ours] for ours, old in pairs.items()}
        gone = self._removed(pairs)
        new = [_under(kept_entry, line) for line in self._ours.results]
        old = [_under(kept_entry, line) for line in self._stored.results if line not in gone]
        less_detailed = is_timed(self._stored) and not is_timed(self._ours)
        if self._incoming.division or (less_detailed and not self._own_series):
            return Overlay(old).over(new)
        boat_class = self._incoming.boat_class
        return Overlay(new, boat_class, self._own_series, self._is_new_edition()).over(old)

    def _entry_to_keep(self, ours: str, stored: str) -> str:
        """The one that says more about the boat, or else the one in the race's own series."""
        entries = self._context.records.entries
        source = self._incoming.source
        if entries[ours].boat != entries[stored].boat:
            return ours
        if source.typed or source.exported:
            return stored
        known = [sum(map(bool, entries[each].entrant)) for each in (ours, stored)]
        only_series = self._own_series and not self._others
        return ours if known[0] + only_series > known[1] else stored

    def _is_new_edition(self) -> bool:
        return bool(self._own and self._incoming.title and self._incoming.source.is_page)

    def _removed(self, pairs: Mapping[str, Result]) -> list[Result]:
        """Lines that a new edition has dropped, or whose very result now is another boat's."""
        boat_of = self._context.boat_of
        listed = set(pairs.values())
        in_class = rows_of_class(self._stored, self._incoming.boat_class)
        unlisted = [line for line in in_class if line not in listed]
        displaced = self._displaced(pairs, unlisted, in_class)
        elsewhere = {boat_of[entry] for member in self._others for entry in member.scores}
        dropped = set()
        if self._own and self._is_new_edition():
            dropped = {boat_of[entry] for entry in self._own.scores} - elsewhere
        added = {boat_of.get(each.entry_id) for each in self._stored.corrections.boats}
        gone = []
        for line in unlisted:
            boat = boat_of[line.entry_id]
            ours_to_give = self._own_series and self._incoming.boat_class in ("", line.boat_class)
            if boat not in added and (boat in dropped or (line in displaced and ours_to_give)):
                gone.append(line)
                if line.code != "DNC":
                    self._findings.removed.append((self._stored.id, line.entry_id))
            elif line.finished and not self._incoming.boat_class and not self._incoming.division:
                self._findings.unlisted.append((self._stored.id, line.entry_id))
        return gone

    def _displaced(
        self, pairs: Mapping[str, Result], unlisted: Sequence[Result], stored: Sequence[Result]
    ) -> list[Result]:
        """Unlisted finishers whose time or place is given to a boat that is new to the race."""
        newcomers = [
            row for row in self._ours.results if row.finished and row.entry_id not in pairs
        ]
        if not newcomers:
            return []
        ours = _places(self._ours.results)
        theirs = _places(stored)
        timed = all_timed(self._ours.results) and all_timed(stored)
        # A place alone says little once the rest of the race has changed.
        unmoved = len(ours) == len(theirs) and all(
            ours.get(entry_id) == theirs.get(old.entry_id) for entry_id, old in pairs.items()
        )
        displaced = []
        for line in newcomers:
            self._findings.newly_listed[line.entry_id] += 1
            for old in (each for each in unlisted if each.finished):
                same_place = unmoved and ours.get(line.entry_id) == theirs.get(old.entry_id)
                if line.seconds == old.seconds if timed else same_place:
                    self._findings.same_results[line.entry_id, old.entry_id] += 1
                    displaced.append(old)
        return displaced

    def _with_corrections(self, corrections: Corrections) -> Race:
        self._corrections = corrections.boats
        race = corrected(self._as_published, corrections.boats, self._context.boat_of)
        return replace(race, corrections=as_they_stand(corrections, race))

    def _with_edits_settled(self, keep: bool | None) -> Race:
        """An admin's own corrections stay until an admin says otherwise."""
        published = self._as_published
        corrections = self._stored.corrections
        if corrections == Corrections():
            return published
        edited = self._with_corrections(corrections)
        if corrections.published_as:
            stored = self._stored
            edited = replace(edited, season=stored.season, date=stored.date, label=stored.label)
        if self._as_seen(edited) == self._as_seen(published) and not self._other_points():
            self._corrections = [each for each in corrections.boats if each.points is not None]
            return published
        if keep is False:
            self._corrections = ()
            return replace(published, corrections=Corrections())
        version = _digest(self._ours)
        if keep or version == corrections.kept_against:
            self._findings.edits_kept.append(published.id)
            return replace(edited, corrections=replace(edited.corrections, kept_against=version))
        self._findings.edits_in_dispute.append(published.id)
        return edited

    def _as_seen(self, race: Race) -> object:
        course = self._context.records.courses[race.course_id]
        return RaceSheet(race, course, self._context.boat_of).as_seen

    def _other_points(self) -> bool:
        boat_of = self._context.boat_of
        points = {boat_of[e]: s.points for e, s in self._context.scores[self._ours.id].items()}
        return any(
            each.points is not None
            and points.get(boat_of[each.entry_id]) not in (None, each.points)
            for each in self._stored.corrections.boats
        )


def _digest(race: Race) -> str:
    """A later edition lists the series' new entries as DNC, which is no news."""
    sailed = sorted(line for line in race.results if line.code != "DNC")
    return short_id(repr((race.date, race.label, sailed)))


def _under(entry_ids: Mapping[str, str], line: Result) -> Result:
    entry_id = entry_ids.get(line.entry_id, line.entry_id)
    return line if entry_id == line.entry_id else line._replace(entry_id=entry_id)


def _places(lines: Sequence[Result]) -> dict[str, int]:
    return places_in(finishing_order({line.entry_id: line for line in lines}))
