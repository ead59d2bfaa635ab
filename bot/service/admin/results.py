"""Looking at stored results and correcting them: show, void and undo."""

from collections.abc import Sequence
from dataclasses import replace

from bot.importers.dates import readings, typed_date
from bot.names import name_key, tidy
from bot.service.context import Context
from bot.service.forecasts.when import When
from bot.service.importing.race_identity import label_key
from bot.text import UserError
from model.results import Race, Result
from storage import changes, ledger
from storage.changes import Change


def stored_races(context: Context, course: str | None, season: int | None) -> list[Race]:
    """Void races included; every season if none is named."""
    book = context.book
    if not book.stored:
        raise UserError("results.none")
    races = (
        book.stored[book.course(course)]
        if course
        else [r for each in book.stored.values() for r in each]
    )
    if season and not any(race.season == season for race in races):
        raise UserError(
            "results.none_in", season=season, seasons=sorted({race.season for race in races})
        )
    return [race for race in races if season in (None, race.season)]


def in_latest_season(races: Sequence[Race]) -> list[Race]:
    latest = max(race.season for race in races)
    return [race for race in races if race.season == latest]


def find_races(context: Context, typed: str, when: When) -> list[Race]:
    """The races that an id, a label, a date, or a date and a label can mean."""
    races, text = stored_races(context, when.course, when.season), tidy(typed)
    latest = in_latest_season(races)

    def sailed_on(written: str) -> list[Race]:
        day = typed_date(written, latest[0].season, when.date_order) if readings(written) else None
        return [race for race in races if day and race.date == day]

    def labelled(among: Sequence[Race], label: str) -> list[Race]:
        alike = [race for race in among if label and label_key(label) == label_key(race.label)]
        return [
            race for race in alike if "(" not in label or name_key(label) == name_key(race.label)
        ]

    first, _, rest = text.partition(" ")
    found = (
        [race for race in races if race.id == text]
        or labelled(latest, text)
        or sailed_on(text)
        or labelled(sailed_on(first), rest)
    )
    if not found:
        raise UserError("race.unknown", value=text[:100])
    return found


async def set_void(context: Context, typed: str, when: When, void: bool) -> Race:
    found = find_races(context, typed, when)
    if len(found) > 1:
        raise UserError("race.which", races=found, ids=[race.id for race in found])
    race = replace(found[0], void=void)
    if found[0].void != void:
        await context.commit(ledger.Edit({race.id: race}), "void" if void else "unvoid", race.title)
    return race


async def undo(context: Context) -> Change:
    """Take back the newest change that still stands."""
    async with context.database.write() as sql:
        club = await context.unchanged_club(sql)
        taken = await changes.take_back(sql, club.id, context.actor, context.stamp)
        if not taken:
            raise UserError("change.nothing_to_undo")
        change, reversal = taken
        if change.kind == "import":  # so that following Manage2Sail does not save it again
            for race in filter(None, map(context.book.ledger.races.get, reversal.races)):
                for source_id in race.sources.values():
                    reversal.remember("undone", source_id, "yes")
        await ledger.apply(sql, club.id, reversal)
    return change


async def history(context: Context, count: int = 10) -> list[Change]:
    async with context.database.read() as sql:
        return await changes.recent(sql, context.club.id, count)


def in_finishing_order(race: Race) -> list[Result]:
    places = race.places
    return sorted(
        race.results, key=lambda row: (places.get(row.boat, len(places) + 1), row.code, row.boat)
    )
