"""`clubs`: the operator's jobs on whole clubs."""

import typer

from bot.cli.opening import LOCAL, open_club, open_service
from bot.cli.options import Yes
from bot.cli.terminal import confirm, run_async, voice
from bot.service.admin.clubs import attach_local_club, delete_club

app = typer.Typer(name="clubs", invoke_without_command=True)


@app.callback()
@run_async
async def clubs(invoked: typer.Context) -> None:
    """List the clubs, attach the local one to a server, or delete one."""
    if invoked.invoked_subcommand:
        return
    say = voice()
    async with open_service() as service:
        found = await service.clubs()
        for club in found:
            book = (await service.context(club.server_id)).book
            name = str(club.server_id or LOCAL)
            courses = list(book.stored) or ["–"]
            print(say("clubs.line", server=name, count=len(book.ledger.races), courses=courses))
    if not found:
        print(say("results.none"))


@app.command()
@run_async
async def attach(server_id: str) -> None:
    """Give the local club to a server that has no results."""
    async with open_club(server_id, create=True) as context:
        await attach_local_club(context)
    print(voice()("clubs.attached", server=server_id))


@app.command()
@run_async
async def delete(server_id: str, yes: Yes = False) -> None:
    """Delete all of a club's data. SERVER_ID may be 'local'."""
    say = voice()
    async with open_club(server_id) as context:
        confirm(say("confirm.delete", server=server_id), yes)
        await delete_club(context.database, context.club.id)
    print(say("clubs.deleted", server=server_id))
