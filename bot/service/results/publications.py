"""A course's series, from its publications and from what admins have decided about them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from bot.names import MAX_NAME_LENGTH, name_key, numbered_names, short_id
from bot.service.results.combining import Roster
from bot.service.results.families import Merges
from bot.service.results.races import RaceSources
from bot.service.results.scoring import Scored, as_published, series_race
from model.records import Course, Placing, Score, Series, SeriesRace, SeriesRules
from storage.decisions import SeriesDecision, SeriesMerge, SeriesRef, SeriesSetting
from storage.ledger import Statement
from storage.records import Edition


@dataclass(eq=False)
class Publication:
    """One source's series on one course."""

    editions: list[Statement[Edition]]  # oldest first
    races: list[RaceSources] = field(default_factory=list)  # in the order first saved

    @property
    def latest(self) -> Edition:
        """Of the editions with most races."""
        return max(reversed(self.editions), key=lambda each: each.record.sailed).record

    @property
    def id(self) -> str:
        return self.editions[0].record.publication_id

    @property
    def season(self) -> int:
        return min(each.race.season for each in self.races)

    @property
    def last_stated(self) -> int:
        """The number of its latest listing."""
        stated = (each for sources in self.races for each in sources.stated)
        return max(each.number for each in stated if each.record.publication_id == self.id)

    @property
    def titles(self) -> set[str]:
        return {each.record.title for each in self.editions}

    @property
    def has_points(self) -> bool:
        """Return whether it has given points in any race."""
        listings = (listing for sources in self.races for listing in sources.listings)
        return any(listing.scores for listing in listings if listing.publication_id == self.id)


def own_series_id(course_id: str, season: int) -> str:
    """The id of a course's own series, where no publication gives it one."""
    return short_id(f"{course_id} {season}")


def publications_of(
    editions: Iterable[Statement[Edition]], races: Iterable[RaceSources]
) -> dict[str, Publication]:
    """Those that list any of these races, by id and in the order first stated."""
    publications: dict[str, Publication] = {}
    for edition in editions:
        key = edition.record.publication_id
        publications.setdefault(key, Publication([])).editions.append(edition)
    for sources in races:
        for key in {listing.publication_id for listing in sources.listings} & publications.keys():
            publications[key].races.append(sources)
    for publication in publications.values():
        publication.editions.sort(key=lambda each: each.number)
    return {key: each for key, each in publications.items() if each.races}


class SeriesList:
    """A course's series that a source or an admin has said anything about."""

    def __init__(
        self,
        course: Course,
        publications: Mapping[str, Publication],
        races: Mapping[str, RaceSources],
        decisions: Sequence[SeriesDecision],
        roster: Roster,
    ) -> None:
        self._course = course
        self._publications = publications
        self._races = races
        self._roster = roster
        self._own_seasons: dict[str, int] = {}
        self._settings = [each for each in decisions if isinstance(each, SeriesSetting)]
        self._merges = [each for each in decisions if isinstance(each, SeriesMerge)]
        pairs = ((self._key(m.series), self._key(m.into)) for m in self._merges)
        self._merged = Merges((a, b) for a, b in pairs if a in publications and b)
        self._names: set[tuple[int, str]] = set()
        self.series: dict[str, Series] = {}
        self.members: dict[str, dict[str, SeriesRace]] = {}  # by series, then by race
        self.id_of: dict[str, str] = {}  # each publication's series
        parts = defaultdict(list)
        for publication in publications.values():
            parts[self._merged.now(self._key_of(publication))].append(publication)
        for setting in self._settings:
            parts.setdefault(self._merged.now(self._key(setting.series)), [])
        parts.pop("", None)
        named = {key: self._chosen_name(key) for key in parts}
        for key in sorted(parts, key=lambda each: not named[each]):  # an admin's names come first
            self._add(key, parts[key], named[key])

    def _key(self, ref: SeriesRef) -> str:
        """A series' key before any merge, or nothing while it is dormant."""
        if ref.publication_id:
            publication = self._publications.get(ref.publication_id)
            return self._key_of(publication) if publication else ""
        return self._own_key(self._course.season_of(ref.day) if ref.day else ref.season)

    def _key_of(self, publication: Publication) -> str:
        if publication.latest.name or publication.id in self._merged_away():
            return publication.id
        return self._own_key(publication.season)

    def _merged_away(self) -> set[str]:
        return {merge.series.publication_id for merge in self._merges}

    def _own_key(self, season: int) -> str:
        key = own_series_id(self._course.id, season)
        self._own_seasons[key] = season
        return key

    def _settings_of(self, key: str) -> list[SeriesSetting]:
        """The least binding first: those of a series or a course that was merged into it."""
        found = [s for s in self._settings if self._merged.now(self._key(s.series)) == key]
        found.sort(key=lambda each: each.series.course_id == self._course.id)
        return sorted(found, key=lambda each: self._key(each.series) == key)

    def _chosen_name(self, key: str) -> str:
        own = (each for each in self._settings_of(key) if self._key(each.series) == key)
        return next(reversed([each.name for each in own if each.name]), "")

    def _add(self, key: str, parts: list[Publication], chosen_name: str) -> None:
        is_own = key in self._own_seasons
        series_id = parts[0].id if is_own and parts and not parts[0].latest.name else key
        parts = sorted(parts, key=lambda part: part.last_stated)
        members = self._members(series_id, key, parts)
        seasons = (self._races[race_id].race.season for race_id in members)
        season = self._own_seasons[key] if is_own else min(seasons)
        titles = {title for part in parts for title in part.titles}
        series = Series(
            series_id,
            self._course.id,
            season,
            self._free_name(season, chosen_name, self._publications.get(key)),
            tuple(sorted(titles | {""} if is_own else titles - {""} or titles)),
            is_own,
            chosen=latest_rules(each.rules for each in self._settings_of(key)),
        )
        if parts:
            series = self._as_published(series, parts, members)
        self.series[series_id] = series
        self.members[series_id] = members
        self.id_of |= {part.id: series_id for part in parts}

    def _members(self, series_id: str, key: str, parts: list[Publication]) -> dict[str, SeriesRace]:
        """A race that is in several of them keeps the points of the longest, then the latest."""
        members = {}
        for merge in self._merges:
            if self._merged.now(self._key(merge.into)) == key:
                for race in (self._races[r].race for r in merge.race_ids if r in self._races):
                    scores = {line.entry_id: Score() for line in race.results}
                    members[race.id] = SeriesRace(
                        series_id, race.id, race.label, scores, race.results
                    )
        for part in sorted(parts, key=lambda each: len(each.races)):
            for sources in part.races:
                members[sources.race.id] = series_race(
                    series_id, part.latest, sources, self._roster
                )
        return members

    def _free_name(self, season: int, chosen: str, publication: Publication | None) -> str:
        if not chosen and not publication:
            return ""
        names = (
            numbered_names(chosen) if chosen or not publication else self._names_for(publication)
        )
        name = next(each for each in names if (season, name_key(each)) not in self._names)
        self._names.add((season, name_key(name)))
        return name

    def _names_for(self, publication: Publication) -> Iterator[str]:
        edition = publication.latest
        name = edition.name or self._course.name
        yield name
        namesakes = (e.latest for e in self._publications.values() if edition.title in e.titles)
        if edition.fleet and any(name_key(e.fleet) != name_key(edition.fleet) for e in namesakes):
            yield f"{name}, {edition.fleet}"[:MAX_NAME_LENGTH]
        yield from numbered_names(name)

    def _as_published(
        self, series: Series, parts: list[Publication], members: Mapping[str, SeriesRace]
    ) -> Series:
        """With what its main publication says: the one with every race, or else the first."""
        whole = [part for part in parts if len(part.races) == len(members)]
        main = whole[-1] if whole else min(parts, key=lambda part: part.races[0].race.position)
        editions = [each.record for each in main.editions if each.record.sailed <= len(main.races)]
        listed = latest_rules(each.record.rules for each in main.editions)
        chosen = series.chosen
        if not whole:
            listed = replace(listed, races=None)
            if (chosen.races or 0) < len(members):
                chosen = replace(chosen, races=None)
        return replace(
            series,
            boat_class=main.latest.boat_class,
            high_points=main.latest.high_points,
            table=self._table(main, members) if whole else {},
            ranked_on=main.latest.ranked_on,
            earlier_tables={
                each.sailed: each.table
                for each in editions
                if each.table and each.discards is None and each.sailed < len(members)
            },
            discards={e.sailed: e.discards for e in editions if e.discards is not None},
            listed=listed,
            chosen=chosen,
            race_days=max(parts, key=lambda part: part.editions[-1].number).latest.race_days,
        )

    def _table(self, main: Publication, members: Mapping[str, SeriesRace]) -> Mapping[str, Placing]:
        """The published ranks, while the boats and the points are still those that they rank."""
        roster = self._roster
        editions = (each for each in reversed(main.editions) if each.record.sailed == len(members))
        edition = next(editions, None)
        if not edition or not edition.record.table:
            return {}
        read_as = defaultdict(set)
        for sources in main.races:
            pairs = [
                (statement.record, listing)
                for statement, listing in zip(sources.stated, sources.listings, strict=True)
                if listing.publication_id == main.id and statement.number < edition.number
            ]
            member = members[sources.race.id]
            then = as_published([listing for _, listing in pairs], roster) if pairs else None
            now = Scored(member.results, dict(member.scores))
            if not then or then.points_by_boat(roster) != now.points_by_boat(roster):
                return {}
            for written, listing in pairs:
                for line, full in zip(written.results, listing.results, strict=True):
                    read_as[line.entry_id].add(full.entry_id)
        if any(len({roster.boat_of[e] for e in each}) > 1 for each in read_as.values()):
            return {}
        table = edition.record.table
        return {min(read_as[entry] or [entry]): placing for entry, placing in table.items()}


def latest_rules(stated: Iterable[SeriesRules]) -> SeriesRules:
    """Each rule as it was last stated."""
    rules = SeriesRules()
    for each in stated:
        rules = replace(rules, **{k: v for k, v in vars(each).items() if v is not None})
    return rules
