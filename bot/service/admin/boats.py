"""Keeping identities straight: rename, merge and nickname."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from bot.names import MAX_NAME_LENGTH, name_key, tidy
from bot.service.context import Context
from bot.service.logbook import Logbook, one_boat
from bot.text import UserError
from model.results import Race, Result
from storage.ledger import Edit, in_stored_order


def one_row_each(results: Iterable[Result], race: Race) -> tuple[Result, ...]:
    """Where two names have become one boat, keep the row that says most. Two finishes clash."""
    rows: dict[str, Result] = {}
    for result in results:
        other = rows.setdefault(result.boat, result)
        if other is not result and other.finished and result.finished:
            raise UserError("boat.finished_twice", boat=result.boat, race=race)
        rows[result.boat] = max(other, result, key=lambda row: (row.finished, row.code != "DNC"))
    return in_stored_order(rows.values())


def renamed(race: Race, names: Mapping[str, str]) -> Race:
    rows = (
        row._replace(boat=names[row.boat]) if names.get(row.boat, row.boat) != row.boat else row
        for row in race.results
    )
    return replace(race, results=one_row_each(rows, race))


def renaming(book: Logbook, names: Mapping[str, str]) -> Edit:
    """Give boats other names in every stored race, and in every upload to come."""
    edit = Edit()
    for race in book.ledger.races.values():
        if any(result.boat in names for result in race.results):
            edit.races[race.id] = renamed(race, names)
    for kind in ("spelling", "nickname"):
        for key, boat in book.ledger.known(kind).items():
            if boat in names:
                edit.remember(kind, key, names[boat])
    for old, new in names.items():
        edit.remember("spelling", name_key(old), new)
    return edit


def _free_name(book: Logbook, typed: str, boat: str) -> str:
    name = tidy(typed)
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise UserError("boat.bad_name", limit=MAX_NAME_LENGTH)
    if (owner := book.known_as(name)) not in (None, boat):
        raise UserError("boat.name_taken", value=name, boat=owner)
    return name


async def rename(context: Context, typed: str, new_name: str) -> tuple[str, str]:
    boat = one_boat(context.book.every_name, typed)
    name = _free_name(context.book, new_name, boat)
    await context.commit(renaming(context.book, {boat: name}), "rename", f"{boat} → {name}")
    return boat, name


async def merge(context: Context, typed: str, typed_into: str) -> tuple[str, str]:
    boat, into = (one_boat(context.book.every_name, each) for each in (typed, typed_into))
    if boat == into:
        raise UserError("odds.same_boat", boat=boat)
    await context.commit(renaming(context.book, {boat: into}), "merge", f"{boat} → {into}")
    return boat, into


async def nickname(
    context: Context, typed: str, nickname: str, remove: bool = False
) -> tuple[str, str]:
    boat = one_boat(context.book.every_name, typed)
    name = _free_name(context.book, nickname, boat)
    edit = Edit()
    if remove:
        if name_key(name) not in context.book.aliases:
            raise UserError("boat.no_nickname", value=name, boat=boat)
        edit.remember("spelling", name_key(name), None)
    edit.remember("nickname", name_key(name), None if remove else boat)
    await context.commit(edit, "nickname", f"{name} {'≠' if remove else '='} {boat}")
    return boat, name
