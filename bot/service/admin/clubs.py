"""The operator's jobs on whole clubs."""

from bot.service.context import Context
from bot.text import UserError
from storage import clubs, follows
from storage.clubs import Settings
from storage.database import Database


async def attach_local_club(context: Context) -> None:
    """Give the local club to the context's server. The server's own settings come first."""
    server_id = context.club.server_id
    async with context.database.write() as sql:
        local = await clubs.find(sql, None)
        if not local or server_id is None:
            raise UserError("clubs.no_local")
        server = await context.unchanged_club(sql)
        if context.book.stored:
            raise UserError("clubs.has_results", server=str(server_id))
        chosen = local.settings.model_dump(exclude_unset=True) | server.settings.model_dump(
            exclude_unset=True
        )
        if follow := await follows.get(sql, server.id):
            await follows.put(sql, local.id, follow)
        await clubs.delete(sql, server.id)
        await clubs.give_to_server(sql, local.id, server_id)
        await clubs.save_settings(sql, local.id, Settings.model_validate(chosen))


async def delete_club(database: Database, club_id: int) -> None:
    async with database.write() as sql:
        await clubs.delete(sql, club_id)
    await database.empty_log()
