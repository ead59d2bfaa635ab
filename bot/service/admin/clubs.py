"""The operator's jobs on whole clubs."""

from bot.service.context import Context
from bot.text import UserError
from storage import clubs, follows
from storage.clubs import Settings
from storage.database import Database

LOCAL = "local"
FORMER = "former-"


def club_name(server_id: int | None) -> str:
    """What the operator calls a club: its server's id, `local`, or `former-3`."""
    if server_id is None:
        return LOCAL
    return str(server_id) if server_id > 0 else f"{FORMER}{-server_id}"


def server_named(name: str) -> int | None:
    if name == LOCAL:
        return None
    number = name.removeprefix(FORMER)
    if not number.isdecimal() or not 0 < int(number) < 2**63:
        raise UserError("clubs.bad_id", value=name)
    return int(number) if number == name else -int(number)


async def register(database: Database, server_id: int) -> None:
    """Give a server an empty club, unless it has one."""
    async with database.write() as sql:
        await clubs.find_or_create(sql, server_id)


async def attach_club(context: Context, name: str = LOCAL) -> None:
    """Give a club to the context's server. The server's own settings come first."""
    server_id = context.club.server_id
    if not clubs.is_server(server_id):
        raise UserError("clubs.not_a_server", value=club_name(server_id))
    async with context.database.write() as sql:
        free = await clubs.find(sql, server_named(name))
        if not free or clubs.is_server(free.server_id):
            raise UserError("clubs.not_free", club=name)
        server = await context.unchanged_club(sql)
        if context.results.all_courses:
            raise UserError("clubs.has_results", server=str(server_id))
        chosen = free.settings.model_dump(exclude_unset=True) | server.settings.model_dump(
            exclude_unset=True
        )
        for follow in await follows.of_club(sql, server.id):
            await follows.put(sql, free.id, follow)
        await clubs.delete(sql, server.id)
        await clubs.give_to_server(sql, free.id, server_id)
        await clubs.save_settings(sql, free.id, Settings.model_validate(chosen))


async def delete_club(database: Database, club_id: int) -> None:
    async with database.write() as sql:
        await clubs.delete(sql, club_id)
    await database.empty_log()
