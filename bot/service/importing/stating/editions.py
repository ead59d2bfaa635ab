"""What an upload says about a series as a whole."""

from collections.abc import Container
from dataclasses import replace

from bot.names import free_id, name_key
from bot.service.importing.matching.incoming import Incoming
from bot.service.results.club import CourseResults
from bot.service.results.publications import Publication
from model.records import SeriesRules
from storage.records import Edition

RACES_AHEAD_FOR_A_LENGTH = 2  # a scorer who adds next week's race has not said that it is the last


def edition_of(
    incoming: Incoming,
    stored: Publication | None,
    course: CourseResults,
    taken: Container[str],
    called_new: bool,
) -> Edition | None:
    """With its publication's id and name. A new one gets an id that is not `taken`.

    None for bare results and pastes: races in no series form one by themselves.
    """
    edition = incoming.edition
    is_scored = any(listing.scores for listing in incoming.listings)
    has_rules = edition.discards is not None or edition.rules != SeriesRules()
    is_named = bool(edition.title or called_new or (stored and stored.latest.name))
    if incoming.listings[0].author == "paste" or not (is_named or is_scored or has_rules):
        return None
    if stored:
        latest = stored.latest
        name = latest.name if edition.title in stored.titles else edition.name
        return replace(edition, publication_id=stored.id, course_id=latest.course_id, name=name)
    season = incoming.listings[0].season
    untitled = (p for p in course.publications.values() if not p.latest.name)
    if not edition.name and (called_new or any(p.season == season for p in untitled)):
        edition = replace(edition, name=f"{course.name} (2)")
    kind = course.id, season, edition.title, name_key(edition.fleet), edition.timed
    return replace(edition, publication_id=free_id(repr(kind), taken))


def as_stated(
    edition: Edition,
    stored: Publication | None,
    has: set[str],
    stated: set[str],
    had: set[str],
) -> Edition:
    """Its table and discards hold only if no race is held back or lacking.

    The sets hold the races that the file has, those that it states, and those that were stored.
    """
    days = edition.race_days
    planned = max(edition.rules.races or 0, len(has | had) + len(days))
    ahead = len(set(days)) if days else planned - len(has | had)
    has_length = stored is not None and any(each.record.rules.races for each in stored.editions)
    is_believed = ahead >= RACES_AHEAD_FOR_A_LENGTH or (
        has_length and bool(days or edition.rules.races)
    )
    return replace(
        edition,
        sailed=len(stated | had),
        table=edition.table if stated == has >= had else {},
        discards=edition.discards if has <= stated | had else None,
        rules=replace(edition.rules, races=planned if is_believed else None),
    )
