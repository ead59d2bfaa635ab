"""One read of an event, sorted into each course's race days."""

import asyncio
import datetime as dt
import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from bot.importers.dates import readings
from bot.importers.manage2sail import read_manage2sail
from bot.importers.source import Source, SourceRace, SourceSeries
from bot.service.following.web import Web
from bot.service.importing.draft import Draft
from bot.service.importing.questions import Answers
from bot.workers.reading import read_safely
from model.records import Actor
from storage.follows import Follow
from storage.records import Records

JUST_SAILED_DAYS = 14
SITE = Actor("Manage2Sail", "site")


@dataclass(frozen=True)
class RaceDay:
    course: str
    date: dt.date | None
    scored: list[tuple[SourceSeries, SourceRace]]
    complete: bool  # every class of the course has scored all of the day's races

    @property
    def key(self) -> str:
        return f"{self.course}|{self.date or self.scored[0][1].label}"

    @cached_property
    def digest(self) -> str:
        content = sorted(
            (race.publisher_id, race.label, sorted(map(repr, race.results)))
            for _, race in self.scored
        )
        return hashlib.sha256(repr(content).encode()).hexdigest()[:16]

    @property
    def source_ids(self) -> set[str]:
        return {race.publisher_id for _, race in self.scored if race.publisher_id}


async def read_event(site: Web, follow: Follow, records: Records) -> list[RaceDay]:
    stored = {i: race.date for race in records.races.values() for i in race.publisher_ids}
    followed = [each for each in follow.classes if each.course]
    days = defaultdict(list)
    for each in followed:
        text = await site.class_results(follow.event_id, each.id)
        source = await asyncio.to_thread(read_safely, read_manage2sail, text, each.name)
        for series, race in ((s, race) for s in source.series for race in s.races):
            day = readings(race.date).get("dmy")
            date = dt.date(day.year, day.month, day.day) if day and day.year else None
            kept = stored.get(race.publisher_id)
            if date and kept and (kept.month, kept.day) == (date.month, date.day):
                date, race.date = kept, kept.isoformat()  # an admin has settled its year
            days[each.course, date, "" if date else race.label].append((each, series, race))
    found = []
    for (course, date, _), scored in days.items():
        # A class may have several scorings, each with all of its races.
        per_scoring = Counter((each.id, series.boat_class) for each, series, _ in scored)
        everyone = {class_id for class_id, _ in per_scoring} == {
            each.id for each in followed if each.course == course
        }
        found.append(
            RaceDay(
                course,
                date,
                [each[1:] for each in scored],
                everyone and len(set(per_scoring.values())) == 1,
            )
        )
    return sorted(found, key=lambda day: (day.course, day.date or dt.date.min))


def oddly_dated(days: Sequence[RaceDay], records: Records, today: dt.date) -> list[RaceDay]:
    """Days in the future, and new ones that are neither in the event's year nor just sailed."""
    years = Counter(day.date.year for day in days if day.date)
    season = max(years, key=lambda year: (years[year], year == today.year), default=None)
    stored = {race.date for race in records.races.values() if race.publisher_ids}
    return [
        day
        for day in days
        if day.date
        and (
            day.date > today
            or (
                day.date.year != season
                and day.date not in stored
                and (today - day.date).days > JUST_SAILED_DAYS
            )
        )
    ]


def draft_of(days: Iterable[RaceDay], today: dt.date) -> Draft:
    draft = Draft([], Answers(today), site=SITE)
    chosen: dict[str, SourceSeries] = {}
    for day in days:
        for series, race in day.scored:
            chosen.setdefault(series.fleet, replace(series, races=[], table={})).races.append(race)
            draft.answers.give("class", day.course, series.fleet)
    draft.sources = [Source(list(chosen.values()), is_page=True)]
    return draft
