"""The operator's jobs: the demo, running the bot, clubs and backups."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.options import Yes
from bot.cli.terminal import LOCAL, Environment
from bot.names import tidy
from bot.present.fleet import weekly_card
from bot.present.odds import odds_card
from bot.service.admin import upkeep
from bot.service.admin.clubs import attach_local_club, delete_club
from bot.service.context import Service, system_clock
from bot.service.demo_club import COURSES, LAST_DAY, simulated_results
from bot.service.forecasts.odds import Asker, odds
from bot.service.forecasts.when import When
from bot.service.importing import uploads
from bot.service.posting.report import race_day_report
from bot.text import UserError

app = typer.Typer()
clubs_app = typer.Typer(invoke_without_command=True)
app.add_typer(clubs_app, name="clubs")


@app.command()
def demo(
    chart: Annotated[
        Path | None, typer.Option(metavar="PNG", help="By default a temporary file.")
    ] = None,
) -> None:
    """Run the main job on a simulated club. Needs no token, and leaves your database alone."""
    say = terminal.voice()
    chart = chart or Path(tempfile.mkdtemp(prefix="fleetodds-")) / "weekly-post.png"

    async def work(service: Service) -> None:
        context = await service.context(None)
        draft = uploads.read_files(context, [("simulated.csv", simulated_results())])
        await uploads.save(context, draft, await uploads.preview(context, draft))
        context = await service.context(None)
        print(say("demo.odds"), end="\n\n")
        terminal.show([odds_card(say, odds(context, "Casper Christian", None, When(), Asker()))])
        print("", say("demo.post"), sep="\n", end="\n\n")
        terminal.show(
            [weekly_card(say, race_day_report(context, next(iter(COURSES)), LAST_DAY))], chart
        )
        print("", say("demo.chart", path=str(chart)), sep="\n")

    with tempfile.TemporaryDirectory() as folder:
        terminal.with_service(work, Path(folder) / "demo.db")


@app.command()
def serve() -> None:
    """Run the bot. DISCORD_TOKEN holds its token."""
    environment, say = Environment(), terminal.voice()
    token = environment.discord_token.get_secret_value().strip()
    if not token:
        raise UserError("serve.no_token")
    if not token.isascii() or len(token.split()) > 1:
        raise UserError("serve.bad_token")
    from bot.chat import serve as chat  # slow to import, and no other command needs it

    async def work(service: Service) -> None:
        async def announce(invite: str, servers: dict[int, str]) -> None:
            print(say("serve.connected", link=invite), flush=True)
            if any(club.server_id is None for club in await service.clubs()):
                commands = [
                    f"  fleetodds clubs attach {number}  # {tidy(name)}"
                    for number, name in servers.items()
                ]
                print(
                    say("serve.attach"),
                    *(commands or ["  fleetodds clubs attach SERVER_ID"]),
                    sep="\n",
                    flush=True,
                )

        await chat.serve(service, token, announce)

    chat.start_logging(token)
    with upkeep.sole_owner(environment.database):
        terminal.with_service(work)


@clubs_app.callback()
def clubs(invoked: typer.Context) -> None:
    """List the clubs, attach the local one to a server, or delete one."""

    async def work(service: Service) -> None:
        say, found = terminal.voice(), await service.clubs()
        for club in found:
            book = (await service.context(club.server_id)).book
            races = len(book.ledger.races)
            print(
                say(
                    "clubs.line",
                    server=str(club.server_id or LOCAL),
                    count=races,
                    courses=list(book.stored) or ["–"],
                )
            )
        if not found:
            print(say("results.none"))

    if not invoked.invoked_subcommand:
        terminal.with_service(work)


@clubs_app.command()
def attach(server_id: str) -> None:
    """Give the local club to a server that has no results."""
    terminal.with_club(server_id, attach_local_club, create=True)
    print(terminal.voice()("clubs.attached", server=server_id))


@clubs_app.command()
def delete(server_id: str, yes: Yes = False) -> None:
    """Delete all of a club's data. SERVER_ID may be 'local'."""
    say, club = terminal.voice(), terminal.club(server_id).club
    terminal.confirm(say("confirm.delete", server=server_id), yes)
    terminal.with_service(lambda service: delete_club(service.database, club.id))
    print(say("clubs.deleted", server=server_id))


@app.command()
def backup(file: Path) -> None:
    """Make a consistent copy of the database, even while the bot runs."""
    upkeep.back_up(Environment().database, file)
    print(terminal.voice()("backup.saved", path=str(file)))


@app.command()
def restore(file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)]) -> None:
    """Replace the database with a backup. Stop the bot first."""
    aside = upkeep.restore(file, Environment().database, system_clock())
    print(terminal.voice()("backup.restored", path=str(aside)))


@app.command()
def health() -> None:
    """Exit with 0 if a bot on this database is connected to Discord."""
    if not upkeep.is_alive(Environment().database):
        raise UserError("serve.not_alive")
    print(terminal.voice()("serve.alive"))
