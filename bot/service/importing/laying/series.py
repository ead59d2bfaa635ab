"""Laying one series from a file over the stored races and series."""

import datetime as dt
from collections.abc import Collection, Sequence
from dataclasses import replace

from bot.names import name_key
from bot.service.importing.findings import Findings
from bot.service.importing.incoming import Incoming, Scores
from bot.service.importing.laying.labelling import Labels
from bot.service.importing.laying.updating import RaceUpdate, SeriesContext
from bot.service.importing.matching.race_pairs import StoredRaces
from bot.service.importing.matching.which_race import match_races
from bot.service.importing.questions import Answers
from bot.service.importing.which_series import free_name, new_series, which_series
from bot.service.results.sheet import RaceSheet
from bot.text import UserError
from model.records import Race, Series, SeriesRace, SeriesRules
from storage.records import Records


class SeriesImport:
    def __init__(
        self, records: Records, incoming: Incoming, answers: Answers, findings: Findings
    ) -> None:
        self._records = records
        self._incoming = incoming
        self._answers = answers
        self._findings = findings
        self._called_new = False  # an undated race that was in doubt

    def run(self, other_fleets: Collection[str], this_file: Collection[str]) -> list[str]:
        """Returns its races' ids. Both arguments are races that the same file has laid."""
        records = self._records
        matches = self._matches(other_fleets, this_file)
        series = which_series(records, self._incoming, matches)
        context = SeriesContext(records, self._incoming, series)
        updates = {
            ours.id: RaceUpdate(context, ours, matches[ours.id], self._answers, self._findings)
            for ours in self._incoming.races
            if ours.id in matches
        }
        labels = self._labels_that_stay([update.race for update in updates.values()])
        all_stored = len(matches) == len(self._incoming.races)
        last_if_all_stored = self._incoming.races[-1] if all_stored else None
        laid: list[Race] = []
        for ours in self._incoming.races:
            stored = matches.get(ours.id)
            race = updates[ours.id].race if stored else ours
            day = self._given_day(race) if not stored or ours is last_if_all_stored else None
            race = labels.told_apart(replace(race, date=day, published=None) if day else race)
            records.put(race)
            self._findings.races[race.id] = None
            origin = self._incoming.series.fleet, self._incoming.series.title, len(laid)
            self._findings.origins.setdefault(race.id, []).append(origin)
            laid.append(race)
        if self._is_a_series(series):
            series = self._store_series(series, laid, matches)
        for update in updates.values():
            update.rescore(series)
        return [race.id for race in laid]

    def _matches(
        self, other_fleets: Collection[str], this_file: Collection[str]
    ) -> dict[str, Race]:
        incoming = self._incoming
        stored = StoredRaces(self._records, incoming, other_fleets)
        matches = match_races(incoming, stored)
        course = self._records.courses[incoming.course_id]
        for pair in matches.doubts():
            title = name_key(RaceSheet(pair.ours, course, {}).title)
            answer = self._answers.same_race.get(title, self._answers.same_race.get(""))
            if pair.stored.id in this_file:
                continue
            that_day = stored.on_day_of(pair.stored)
            if pair.is_only_codes and not pair.ours.label and len(that_day) > 1:
                raise UserError("import.which_race", labels=[race.label for race in that_day])
            if answer:
                matches.accept(pair)
            elif answer is None:
                self._findings.races_in_doubt.append(pair)
            self._called_new |= not answer and not pair.ours.date and pair.same_label
        return matches.found

    def _labels_that_stay(self, updated: Sequence[Race]) -> Labels:
        """A race that is renumbered leaves its old label free for another."""
        labels = {race.id: race.label for race in updated}
        stored = self._records.races_of(self._incoming.course_id)
        return Labels(race for race in stored if labels.get(race.id, race.label) == race.label)

    def _given_day(self, race: Race) -> dt.date | None:
        """The `date` option is for the undated races that are new or, if none is, the last."""
        day = self._answers.date
        course = self._records.courses[race.course_id]
        return day if day and not race.date and course.season_of(day) == race.season else None

    def _is_a_series(self, stored: Series | None) -> bool:
        """Bare results need no record: races in no series form one by themselves."""
        incoming = self._incoming
        if incoming.source.typed:
            return False
        scored = any(s.points is not None for scores in incoming.scores for s in scores.values())
        discards = incoming.series.discards is not None or incoming.series.rules != SeriesRules()
        named = bool(incoming.title or (stored and stored.name) or self._called_new)
        return named or scored or discards

    def _store_series(
        self, stored: Series | None, laid: Sequence[Race], matches: dict[str, Race]
    ) -> Series:
        records = self._records
        incoming = self._incoming
        series = stored or new_series(records, incoming, self._called_new)
        members = {member.race_id: member for member in records.races_in(series.id)}
        ids = {race.id for race in laid}
        earlier_edition = incoming.source.is_page and ids < members.keys()
        if incoming.source.is_page and incoming.title:
            self._findings.races_unlisted |= members.keys() - ids
        for ours, scores, race in zip(incoming.races, incoming.scores, laid, strict=True):
            old = members.get(race.id)
            if old and earlier_edition and matches[ours.id].results == race.results:
                continue
            if old and not incoming.source.is_page:  # part of a race may come by itself
                scores = self._with_the_rest(scores, old, race)
            records.put(SeriesRace(series.id, race.id, ours.label, scores))
        changed = any(members.get(m.race_id) != m for m in records.races_in(series.id))
        if ids >= members.keys() and (changed or incoming.table):
            series = replace(series, table=incoming.table)
        elif changed:
            series = replace(series, table={})
        if not earlier_edition:
            series = self._as_published(series, sailed=len(ids | members.keys()))
        records.put(series)
        self._findings.series[series.id] = None
        return series

    def _with_the_rest(self, scores: Scores, old: SeriesRace, race: Race) -> Scores:
        """The scores as they were, but for the boats that these give points."""
        entries = self._records.entries
        in_race = {entries[result.entry_id].boat for result in race.results}
        had = {entries[entry_id].boat: score.points for entry_id, score in old.scores.items()}
        news = {
            entry_id: score
            for entry_id, score in scores.items()
            if (boat := entries[entry_id].boat) not in had
            or (score.points is not None and score.points != had[boat])
        }
        gone = {entries[entry_id].boat for entry_id in news} | (had.keys() - in_race)
        return {e: score for e, score in old.scores.items() if entries[e].boat not in gone} | news

    def _as_published(self, series: Series, sailed: int) -> Series:
        incoming = self._incoming
        published = incoming.series
        if incoming.title not in series.titles:
            renamed = name_key(series.name) not in series.titles
            name = series.name if renamed else free_name(self._records, series, incoming)
            series = replace(series, name=name, titles=(incoming.title,))
        if published.discards is not None and not (incoming.source.exported and series.discards):
            series = replace(series, discards={**series.discards, sailed: published.discards})
        if incoming.source.exported and series.id in self._records.series:
            return series
        return replace(
            series,
            fleet=incoming.fleet,
            boat_class=incoming.boat_class or self._only_class(),
            timed=incoming.timed,
            high_points=published.high_points,
            listed=self._listed(series.listed, sailed),
            race_days=incoming.race_days,
        )

    def _listed(self, before: SeriesRules, sailed: int) -> SeriesRules:
        """A last edition lists no races to come, and leaves the length as it was last listed."""
        rules = self._incoming.series.rules
        to_come = len(self._incoming.race_days)
        races = max(rules.races or 0, sailed + to_come) if to_come else rules.races
        steps = before.discards_from if rules.discards_from is None else rules.discards_from
        return SeriesRules(
            races or before.races, steps, rules.non_finishers or before.non_finishers
        )

    def _only_class(self) -> str:
        """An export names a class's series after the class."""
        title = self._incoming.series.title
        classes = {row.boat_class for race in self._incoming.races for row in race.results}
        return title if self._incoming.source.exported and title in classes else ""
