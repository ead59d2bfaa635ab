"""`courses`: what a course rates, when its season starts, and its name."""

from typing import Annotated

import typer

from bot.cli.opening import open_club
from bot.cli.options import Course, Server
from bot.cli.terminal import run_async, voice
from bot.present.boats import course_line
from bot.present.status import channel_line
from bot.service.admin import courses
from bot.service.posting import channels
from model.records import Rated

app = typer.Typer(name="courses", help="Set up, rename and merge courses.", no_args_is_help=True)


@app.command("set")
@run_async
async def set_course(
    name: Annotated[str | None, typer.Argument(metavar="[COURSE]")] = None,
    course: Course = None,
    rate: Annotated[Rated | None, typer.Option(help="Helms, where hulls change hands.")] = None,
    season_start: Annotated[
        str | None, typer.Option(metavar="MONTH", help="The month in which a season starts.")
    ] = None,
    channel: Annotated[
        int | None,
        typer.Option(metavar="ID", min=0, max=2**63 - 1, help="For its posts; 0 for the club's."),
    ] = None,
    server: Server = None,
) -> None:
    """Show or change what a course rates, when its season starts, and its channel."""
    async with open_club(server) as context:
        changed = await courses.change(context, name or course, rate, season_start)
        posts_in = await channels.change(context, changed.id, channel)
    print(course_line(voice(), changed))
    if posts_in:
        print(channel_line(voice(), posts_in))


@app.command()
@run_async
async def rename(course: str, name: str, server: Server = None) -> None:
    """Give a course another name. The old one still works in uploads."""
    async with open_club(server) as context:
        print(voice().say(await courses.rename(context, course, name)))


@app.command()
@run_async
async def merge(course: str, into: str, server: Server = None) -> None:
    """Make two courses one, called by the second."""
    async with open_club(server) as context:
        print(voice().say(await courses.merge(context, course, into)))
