"""The web page of each race."""

from collections.abc import Iterator, Sequence

from bot.present.common import gap
from bot.present.site.pages import PageWriter
from bot.present.site.previews import MAX_ROWS, LinkPreview
from bot.present.voice import Voice
from bot.service.forecasts.forecast import NextRaceOdds
from bot.service.members.race import race_view
from bot.service.results.sheet import RaceSheet
from bot.service.site.addresses import race_page
from bot.service.site.folder import SiteFile
from bot.service.site.seasons import CourseSeason

REAL_CHANCE = 0.02  # of winning. Tuesday's boats are not missed on a Saturday


def race_files(
    writer: PageWriter, season: CourseSeason, races: Sequence[RaceSheet]
) -> Iterator[SiteFile]:
    say = writer.say
    for race in races:
        at = season.races.index(race)
        odds = season.fleet_before(race).next_race
        yield from writer.pages(
            "race",
            race_page(race),
            len(race.results),
            _preview(writer, season, race) if season.is_recent else None,
            season=season,
            race=race,
            odds=odds,
            favourite=_favourite(say, race, odds) if odds else "",
            absent=_absent(say, race, odds) if odds else [],
            surprises=race_view(season.context, race).surprises if odds else None,
            before=season.races[at - 1] if at else None,
            after=next(iter(season.races[at + 1 :]), None),
        )


def _came(race: RaceSheet, boat: str) -> bool:
    return boat in race.results and race.results[boat].code != "DNC"


def _favourite(say: Voice, race: RaceSheet, odds: NextRaceOdds) -> str:
    """Return a sentence on who the favourite was, and how it did."""
    boat, chance = next(iter(odds.chances.items()))
    place = race.places.get(boat)
    if place:
        key = "web.favourite_won" if place == 1 else "web.favourite_placed"
    else:
        key = "web.favourite_retired" if _came(race, boat) else "web.favourite_absent"
    return say(key, boat=boat, chance=chance, place=place)


def _absent(say: Voice, race: RaceSheet, odds: NextRaceOdds) -> list[str]:
    """Return the boats that had a real chance and did not come, each with that chance."""
    return [
        f"{boat} ({say.show(chance, 'chance')})"
        for boat, chance in odds.chances.items()
        if chance >= REAL_CHANCE and not _came(race, boat)
    ]


def _preview(writer: PageWriter, season: CourseSeason, race: RaceSheet) -> LinkPreview:
    say = writer.say
    first = list(race.places.items())[:MAX_ROWS]
    rows = [(f"{place}. {boat}", gap(say, race, boat)) for boat, place in first]
    return LinkPreview(say.race(race), writer.with_club(season.course.name), rows)
