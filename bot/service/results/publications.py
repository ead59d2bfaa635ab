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
    """One source's series on one course: each edition of it, and the races that it lists."""

    editions: list[Statement[Edition]]  # oldest first
    races: list[RaceSources] = field(default_factory=list)  # in the order first saved

    @property
    def latest(self) -> Edition:
        """Return the upload of this series with most races, or the last saved of several such."""
        return max(reversed(self.editions), key=lambda edition: edition.record.sailed).record

    @property
    def id(self) -> str:
        """Return the id that every upload of this series, and each of its races, refers to."""
        return self.editions[0].record.publication_id

    @property
    def season(self) -> int:
        """Return the season of its earliest race."""
        return min(sources.race.season for sources in self.races)

    @property
    def last_saved(self) -> int:
        """Return a sort key for when results of this series were last saved. Higher is later."""
        statements = (statement for sources in self.races for statement in sources.statements)
        return max(s.number for s in statements if s.record.publication_id == self.id)

    @property
    def titles(self) -> set[str]:
        """Return the keys of all the titles that its editions have had."""
        return {edition.record.title for edition in self.editions}

    @property
    def bare_title(self) -> str:
        """Return the fixed part of a title that changes each night, or "" if it does not change.

        For `Lantern Series / Cook: Anna`, that is `Lantern Series`.
        """
        return next(filter(None, (e.record.bare_title for e in reversed(self.editions))), "")

    @property
    def has_points(self) -> bool:
        """Return whether it has given points in any race."""
        listings = (listing for sources in self.races for listing in sources.listings)
        return any(listing.scores for listing in listings if listing.publication_id == self.id)


def own_series_id(course_id: str, season: int) -> str:
    """Return an id for a course's own series in a season: the default, for races in no other."""
    return short_id(f"{course_id} {season}")


def publications_of(
    editions: Iterable[Statement[Edition]], races: Iterable[RaceSources]
) -> dict[str, Publication]:
    """Return the uploaded series that have any of these races, by id, in the order first saved.

    `editions` has a record for each upload of a series. A `Publication` gathers one series' uploads
    and its races.
    """
    publications: dict[str, Publication] = {}
    for edition in editions:
        key = edition.record.publication_id
        publications.setdefault(key, Publication([])).editions.append(edition)
    for sources in races:
        for key in {listing.publication_id for listing in sources.listings} & publications.keys():
            publications[key].races.append(sources)
    for publication in publications.values():
        publication.editions.sort(key=lambda edition: edition.number)
    return {key: publication for key, publication in publications.items() if publication.races}


class SeriesList:
    """Works out a course's series from its publications and admins' settings and merges.

    While it works, a series goes by a key: its publication's id or, for the course's own series of
    untitled races, `own_series_id`. A series that is merged away takes the other's key.
    """

    def __init__(
        self,
        course: Course,
        publications: Mapping[str, Publication],
        races: Mapping[str, RaceSources],
        decisions: Sequence[SeriesDecision],
        roster: Roster,
    ) -> None:
        """Work out a course's series from its uploaded ones and admins' settings and merges.

        `series` then has them by id, and `members` has each one's races with their points. `id_of`
        gives, for each of the uploaded `publications`, the id of the series that it is part of.
        """
        self._course = course
        self._publications = publications
        self._races = races
        self._roster = roster
        self._own_seasons: dict[str, int] = {}  # by key, of the course's own series
        self._settings = [d for d in decisions if isinstance(d, SeriesSetting)]
        self._merges = [d for d in decisions if isinstance(d, SeriesMerge)]
        pairs = ((self._key(merge.series), self._key(merge.into)) for merge in self._merges)
        self._merged = Merges((key, into) for key, into in pairs if key in publications and into)
        self._used_names: set[tuple[int, str]] = set()  # each with its season
        self.series: dict[str, Series] = {}  # by id
        self.members: dict[str, dict[str, SeriesRace]] = {}  # by series, then by race
        self.id_of: dict[str, str] = {}  # each publication's series
        parts = defaultdict(list)
        for publication in publications.values():
            parts[self._merged.now(self._key_of(publication))].append(publication)
        for setting in self._settings:
            parts.setdefault(self._merged.now(self._key(setting.series)), [])
        parts.pop("", None)
        chosen_names = {key: self._chosen_name(key) for key in parts}
        # Those that an admin has named go first, so that it is the other that becomes `Cup (2)`.
        for key in sorted(parts, key=lambda key: not chosen_names[key]):
            self._add(key, parts[key], chosen_names[key])

    def _key(self, ref: SeriesRef) -> str:
        """Return the key of the series that an admin's setting or merge names, before any merge.

        That is an uploaded series' id, or that of the course's default series for a season. It is
        empty if the series is not there, as when its upload has been undone.
        """
        if ref.publication_id:
            publication = self._publications.get(ref.publication_id)
            return self._key_of(publication) if publication else ""
        return self._own_key(self._course.season_of(ref.day) if ref.day else ref.season)

    def _key_of(self, publication: Publication) -> str:
        """Return the key of the series that an uploaded one counts in, before any merge.

        That is its own id. With no title it counts in the course's default series for the season,
        unless an admin has merged it into another.
        """
        if publication.latest.name or publication.id in self._merged_away():
            return publication.id
        return self._own_key(publication.season)

    def _merged_away(self) -> set[str]:
        """Return the ids of the publications that an admin has merged into another series."""
        return {merge.series.publication_id for merge in self._merges}

    def _own_key(self, season: int) -> str:
        """Return and remember the key of the season's default series, for races in no other."""
        key = own_series_id(self._course.id, season)
        self._own_seasons[key] = season
        return key

    def _settings_of(self, key: str) -> list[SeriesSetting]:
        """Return admins' settings for a series, in the order to apply them, so the last wins.

        Those of a series or a course that was merged into it come first, and only fill gaps.
        """
        found = [s for s in self._settings if self._merged.now(self._key(s.series)) == key]
        found.sort(key=lambda setting: setting.series.course_id == self._course.id)
        return sorted(found, key=lambda setting: self._key(setting.series) == key)

    def _chosen_name(self, key: str) -> str:
        """Return the name that an admin last gave this series itself, or an empty text."""
        own = (setting for setting in self._settings_of(key) if self._key(setting.series) == key)
        return next(reversed([setting.name for setting in own if setting.name]), "")

    def _add(self, key: str, parts: list[Publication], chosen_name: str) -> None:
        """Work out one series' name, races and rules, and add it to `series` and `members`.

        `parts` are the uploaded series that make it up: several if an admin has merged them.
        `chosen_name` is the name that an admin gave it, if any.
        """
        is_own = key in self._own_seasons
        series_id = parts[0].id if is_own and parts and not parts[0].latest.name else key
        parts = sorted(parts, key=lambda part: part.last_saved)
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
            chosen=latest_rules(setting.rules for setting in self._settings_of(key)),
        )
        if parts:
            series = self._as_published(series, parts, members)
        self.series[series_id] = series
        self.members[series_id] = members
        self.id_of |= {part.id: series_id for part in parts}

    def _members(self, series_id: str, key: str, parts: list[Publication]) -> dict[str, SeriesRace]:
        """Return each of a series' races with the points that it gives there, by race id.

        `parts` are the uploaded series that make it up. A race that is in several keeps the points
        of the longest, and then of the latest. Races that came in no series, and that an admin has
        merged in, get Appendix A's points.
        """
        members = {}
        for merge in self._merges:
            if self._merged.now(self._key(merge.into)) == key:
                for race in (self._races[r].race for r in merge.race_ids if r in self._races):
                    scores = {line.entry_id: Score() for line in race.results}
                    members[race.id] = SeriesRace(
                        series_id, race.id, race.label, scores, race.results
                    )
        for part in sorted(parts, key=lambda part: len(part.races)):
            for sources in part.races:
                members[sources.race.id] = series_race(
                    series_id, part.latest, sources, self._roster
                )
        return members

    def _free_name(self, season: int, chosen: str, publication: Publication | None) -> str:
        """Return a name that no other series has in the season, and note it as being in use.

        It comes from the admin's `chosen` name, or else from the publication. With neither, it is
        empty, and the series goes by its course's name.
        """
        if chosen:
            names = numbered_names(chosen)
        elif publication:
            names = self._names_for(publication)
        else:
            return ""
        name = next(name for name in names if (season, name_key(name)) not in self._used_names)
        self._used_names.add((season, name_key(name)))
        return name

    def _names_for(self, publication: Publication) -> Iterator[str]:
        """Yield names for a publication's series, best first: `Cup`, `Cup, Gold`, `Cup (2)`.

        The fleet's title is offered only if another fleet has a series with this title.
        """
        edition = publication.latest
        name = edition.name or self._course.name
        yield name
        namesakes = (p.latest for p in self._publications.values() if edition.title in p.titles)
        if edition.fleet and any(name_key(e.fleet) != name_key(edition.fleet) for e in namesakes):
            yield f"{name}, {edition.fleet}"[:MAX_NAME_LENGTH]
        yield from numbered_names(name)

    def _as_published(
        self, series: Series, parts: list[Publication], members: Mapping[str, SeriesRace]
    ) -> Series:
        """Return the series with the ranks, discards and rules that the club's files gave it.

        `parts` are the uploaded series that make it up. The latest that has every race is used, or
        else the one that began first.
        """
        whole = [part for part in parts if len(part.races) == len(members)]
        main = whole[-1] if whole else min(parts, key=lambda part: part.races[0].race.position)
        editions = [s.record for s in main.editions if s.record.sailed <= len(main.races)]
        listed = latest_rules(edition.record.rules for edition in main.editions)
        chosen = series.chosen
        if not whole:
            # Two halves have been merged. The length of one must not end the series as a whole.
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
                edition.sailed: edition.table
                for edition in editions
                if edition.table and edition.discards is None and edition.sailed < len(members)
            },
            discards={e.sailed: e.discards for e in editions if e.discards is not None},
            listed=listed,
            chosen=chosen,
            race_days=max(parts, key=lambda part: part.editions[-1].number).latest.race_days,
        )

    def _table(self, main: Publication, members: Mapping[str, SeriesRace]) -> Mapping[str, Placing]:
        """Return the rank and totals that the club published, by entry id, or {} if out of date.

        They come from the uploaded series `main`, and hold only while the races and points in
        `members` are those that it had. After an admin's DSQ, for example, the table is worked out
        afresh.
        """
        roster = self._roster
        editions = (s for s in reversed(main.editions) if s.record.sailed == len(members))
        edition = next(editions, None)
        if not edition or not edition.record.table:
            return {}
        read_as = defaultdict(set)  # the entries that each of the page's own was taken for
        for sources in main.races:
            pairs = [
                (statement.record, listing)
                for statement, listing in zip(sources.statements, sources.listings, strict=True)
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
        # The page's one `Frida` may have been two boats in turn, and its total is then neither's.
        if any(len({roster.boat_of[e] for e in entry_ids}) > 1 for entry_ids in read_as.values()):
            return {}
        table = edition.record.table
        return {min(read_as[entry] or [entry]): placing for entry, placing in table.items()}


def latest_rules(in_order: Iterable[SeriesRules]) -> SeriesRules:
    """Return one set of rules, with each part from the last of these that gives it."""
    rules = SeriesRules()
    for later in in_order:
        given = {part: value for part, value in vars(later).items() if value is not None}
        rules = replace(rules, **given)
    return rules
