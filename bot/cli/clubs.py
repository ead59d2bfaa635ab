"""`clubs`: the operator's jobs on whole clubs."""

from typing import Annotated

import typer

from bot.cli.opening import open_club, open_service
from bot.cli.options import Yes
from bot.cli.terminal import confirm, run_async, voice
from bot.cli.withdrawing import take_down
from bot.service.admin.clubs import LOCAL, attach_club, club_name, delete_club

app = typer.Typer(name="clubs", invoke_without_command=True)


@app.callback()
@run_async
async def clubs(invoked: typer.Context) -> None:
    """List the clubs, attach one to a server, or delete one."""
    if invoked.invoked_subcommand:
        return
    say = voice()
    async with open_service() as service:
        found = await service.clubs()
        for club in found:
            results = (await service.context(club.server_id)).results
            name = club_name(club.server_id)
            courses = list(results.all_courses) or ["–"]
            print(say("clubs.line", server=name, count=len(results.races), courses=courses))
    if not found:
        print(say("results.none"))


@app.command()
@run_async
async def attach(
    server_id: str,
    club: Annotated[str, typer.Option(help="The local club, or one such as former-3.")] = LOCAL,
) -> None:
    """Give a club that has no server to a server that has no results."""
    async with open_club(server_id, create=True) as context:
        await attach_club(context, club)
    print(voice()("clubs.attached", club=club, server=server_id))


@app.command()
@run_async
async def delete(server_id: str, yes: Yes = False) -> None:
    """Delete all of a club's data. SERVER_ID may be 'local', or such as 'former-3'."""
    say = voice()
    async with open_club(server_id) as context:
        confirm(say("confirm.delete", server=server_id), yes)
        await delete_club(context.database, context.club.id)
    await take_down(context.club)
    print(say("clubs.deleted", server=server_id))
