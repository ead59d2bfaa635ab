"""`boats`: keeping identities straight."""

import re
from typing import Annotated

import typer

from bot.cli.opening import open_club, read_club
from bot.cli.options import Course, Server, Yes
from bot.cli.terminal import ask, require_yes, run_async, show, voice
from bot.present.boats import boats_card
from bot.present.erasure import erased_card, question_card
from bot.service.admin import boats, erasing

app = typer.Typer(name="boats", help="Keep boats' identities straight.", no_args_is_help=True)


@app.command("list")
@run_async
async def list_boats(
    course: Course = None,
    merge_duplicates: Annotated[
        bool, typer.Option("--merge-duplicates", help="Merge all the likely duplicates first.")
    ] = False,
    server: Server = None,
) -> None:
    """Each boat with the names that it is known by, and the likely duplicates."""
    if merge_duplicates:
        async with open_club(server) as context:
            print(voice().say(await boats.merge_duplicates(context, course)), end="\n\n")
    lists = boats.boat_lists(await read_club(server), course)
    card = boats_card(voice(), lists)
    card.add(voice()("preview.merge_duplicates") if any(each.duplicates for each in lists) else "")
    show([card])


@app.command()
@run_async
async def rename(boat: str, name: str, course: Course = None, server: Server = None) -> None:
    """Give a boat another name. The old one still works in uploads."""
    async with open_club(server) as context:
        print(voice().say(await boats.rename(context, boat, name, course)))


@app.command()
@run_async
async def merge(boat: str, into: str, course: Course = None, server: Server = None) -> None:
    """Make two boats one, called by the second."""
    async with open_club(server) as context:
        print(voice().say(await boats.merge(context, boat, into, course)))


@app.command()
@run_async
async def split(
    boat: str,
    other: Annotated[
        str | None, typer.Argument(help="The name, helm or sail number that is another boat.")
    ] = None,
    course: Course = None,
    server: Server = None,
) -> None:
    """Part two boats that were fused or merged."""
    async with open_club(server) as context:
        print(voice().say(await boats.split(context, boat, other, course)))


@app.command()
@run_async
async def nickname(
    boat: str,
    nickname: str,
    remove: Annotated[bool, typer.Option("--remove", help="Forget it instead.")] = False,
    course: Course = None,
    server: Server = None,
) -> None:
    """Let a short name mean one boat."""
    async with open_club(server) as context:
        print(voice().say(await boats.nickname(context, boat, nickname, remove, course)))


@app.command()
@run_async
async def erase(boat: str, course: Course = None, yes: Yes = False, server: Server = None) -> None:
    """Erase a boat's names, helms and sail numbers for good, and keep its results."""
    async with open_club(server) as context:
        erasure = _as_confirmed(await erasing.plan_erasure(context, boat, course), yes)
        show([erased_card(voice(), await erasing.erase(context, erasure))])


def _as_confirmed(erasure: erasing.Erasure, yes: bool) -> erasing.Erasure:
    """Show the matches, and again after each change of ticks, until the admin says yes or no."""
    while True:
        print(question_card(voice(), erasure).as_text(), end="\n\n")
        answer = "y" if yes else ask(voice()("erase.confirm"))
        numbers = {int(digits) for digits in re.findall(r"\d{1,6}", answer)}
        if not numbers:
            require_yes(answer)
            return erasure
        erasure = erasure.changing(number - 1 for number in numbers)
