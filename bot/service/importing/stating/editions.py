"""The edition of a series: what an upload says about it as a whole, such as its title and table."""

from collections.abc import Container, Mapping
from dataclasses import replace

from bot.names import MAX_NAME_LENGTH, free_id, name_key
from bot.race_labels import race_number
from bot.readers.source import Source
from bot.service.importing.boats import ListedSeries
from bot.service.importing.days import DatedSeries
from bot.service.importing.matching.incoming import Incoming
from bot.service.importing.matching.night_notes import holds
from bot.service.results.club import CourseResults
from bot.service.results.combining import is_timed
from bot.service.results.publications import Publication
from model.records import Entrant, Entry, SeriesRules
from storage.records import Edition

RACES_AHEAD_FOR_A_LENGTH = 2  # a scorer who adds next week's race has not said that it is the last
MAX_TITLE_LENGTH = MAX_NAME_LENGTH - 20  # leaves room for a division's name, or a number


def as_incoming(
    listed: ListedSeries, entry_of: Mapping[Entrant, Entry], source: Source, is_fetched: bool
) -> Incoming:
    """Return a file's series in the form in which it is matched against the stored ones.

    That is its races, and an `Edition` with its title, table and rules, which has no id yet.
    `is_fetched` says that it came from a followed site.
    """
    series = listed.dated.as_read
    listings = listed.listings
    if is_fetched:
        listings = [replace(listing, author="site") for listing in listings]
    classes = {line.boat_class for listing in listings for line in listing.results}
    is_exported_class = source.exported and series.title in classes
    has_every_race = len(listings) == len(series.races)
    table = series.table if has_every_race else {}
    edition = Edition(
        publication_id="",
        sailed=0,
        course_id=listings[0].course_id,
        title=name_key(series.title),
        name=_name(series.title, listed.dated),
        fleet=series.fleet,
        boat_class=series.title if is_exported_class else series.boat_class,
        timed=any(is_timed(listing.results) for listing in listings),
        high_points=series.high_points,
        table={entry_of[who].id: line for who, line in table.items() if who in entry_of},
        ranked_on=series.ranked_on,
        discards=series.discards if has_every_race else None,
        rules=series.rules,
        race_days=listed.dated.days_to_come,
    )
    return Incoming(edition, listings, source.is_page, source.exported)


def _name(title: str, series: DatedSeries) -> str:
    """Return the name to show for a series: its title, or `Spring Cup, Gold` for a division."""
    # An export joins the names of a race's series with "|", so no name may hold one.
    name = title.replace("|", "/")[:MAX_TITLE_LENGTH].strip()
    if series.is_division:
        return f"{name}, {series.as_read.fleet.replace('|', '/')}".strip(", ")[:MAX_NAME_LENGTH]
    return name


def with_title_settled(incoming: Incoming, series: DatedSeries, bare_title: str) -> Incoming:
    """Return the series with its title cut to `bare_title` if it contains that, or else in full.

    `bare_title` is the part of a stored series' title that stays from week to week, as
    `Lantern Series` does in `Lantern Series / Cook: Anna`. A new series has none yet, and keeps its
    whole title, since what looked like a remark may be its name.
    """
    written = series.as_read.title_with_note or series.as_read.title
    bare_title = bare_title if holds(written, bare_title) else ""
    title = bare_title or written
    edition = replace(
        incoming.edition, title=name_key(title), name=_name(title, series), bare_title=bare_title
    )
    return replace(incoming, edition=edition)


def edition_of(
    incoming: Incoming,
    stored: Publication | None,
    course: CourseResults,
    used_ids: Container[str],
    starts_again: bool,
) -> Edition | None:
    """Return the record of this upload of a series, with the id and name to save it under.

    Those come from `stored`, the series as uploaded before, or else are new. Return None for typed
    results, and for results with no title, points or rules: such races count in the course's
    default series. `starts_again` says that an undated race with a stored one's label is another
    race, so that an untitled file begins a second series.
    """
    edition = incoming.edition
    is_scored = any(listing.scores for listing in incoming.listings)
    has_rules = edition.discards is not None or edition.rules != SeriesRules()
    is_named = bool(edition.title or starts_again or (stored and stored.latest.name))
    if incoming.listings[0].author == "paste" or not (is_named or is_scored or has_rules):
        return None
    if stored:
        latest = stored.latest
        keeps_its_name = edition.title in stored.titles and not edition.bare_title
        name = latest.name if keeps_its_name else edition.name
        return replace(edition, publication_id=stored.id, course_id=latest.course_id, name=name)
    season = incoming.listings[0].season
    untitled = (other for other in course.publications.values() if not other.latest.name)
    if not edition.name and (starts_again or any(other.season == season for other in untitled)):
        edition = replace(edition, name=f"{course.name} (2)")
    kind = course.id, season, edition.title, name_key(edition.fleet), edition.timed
    return replace(edition, publication_id=free_id(repr(kind), used_ids))


def holds_only_some(incoming: Incoming, stored: Publication, races_in_file: set[str]) -> bool:
    """Return whether the file has only a part of the `stored` series, as one race's own page does.

    A page that begins at the first race is whole even if it lacks one, which its scorer deleted.
    """
    counting = [sources.race.id for sources in stored.races if not sources.race.void]
    if races_in_file.issuperset(counting):
        return False
    begins_at_first = counting[0] in races_in_file or race_number(incoming.listings[0].label) == 1
    return not (incoming.is_page and begins_at_first)


def as_a_part(edition: Edition, stored: Publication, races_saved: set[str]) -> Edition:
    """Return the series' record to save for a file that has only some of its races.

    The stored rules stay: one race's page shows no discards, though the series has them. If the
    file adds no race, `sailed` is 0, so that the record replaces no earlier one. It then only keeps
    the series' name in case the earlier uploads are undone.
    """
    latest = stored.latest
    races_before = {sources.race.id for sources in stored.races}
    return replace(
        latest,
        sailed=0 if races_saved <= races_before else len(races_saved | races_before),
        title=edition.title,
        name=edition.name,
        bare_title=edition.bare_title,
        high_points=latest.high_points if stored.has_points else edition.high_points,
        table={},
        discards=None,
        rules=SeriesRules(),
        race_days=edition.race_days or latest.race_days,
    )


def as_saved(
    edition: Edition,
    stored: Publication | None,
    races_in_file: set[str],
    races_saved: set[str],
    races_before: set[str],
) -> Edition:
    """Return the series' record to save, without a table or discards that would not fit its races.

    The file's overall table is kept only if all its races are saved, and the series has no others.
    Its discards are kept only if no new race is left unsaved. The three sets are of race ids.
    """
    races_after = races_saved | races_before
    table_holds = races_saved == races_in_file and races_in_file >= races_before
    return replace(
        edition,
        sailed=len(races_after),
        table=edition.table if table_holds else {},
        discards=edition.discards if races_in_file <= races_after else None,
        rules=replace(
            edition.rules, races=_length(edition, stored, len(races_in_file | races_before))
        ),
    )


def _length(edition: Edition, stored: Publication | None, races_sailed: int) -> int | None:
    """Return the number of races that the series will have, or None if the file does not show it.

    The file must list races to come on at least two days. Fewer will do if an earlier upload of the
    series, in `stored`, gave a length.
    """
    days = edition.race_days
    planned = max(edition.rules.races or 0, races_sailed + len(days))
    ahead = len(set(days)) if days else planned - races_sailed
    had_length = stored is not None and any(old.record.rules.races for old in stored.editions)
    lists_a_programme = bool(days or edition.rules.races)
    is_believed = ahead >= RACES_AHEAD_FOR_A_LENGTH or (had_length and lists_a_programme)
    return planned if is_believed else None
