"""`/results`: getting results in, looking at them and correcting them."""

import asyncio
import gzip

import discord
from discord import app_commands

from bot.chat import completion
from bot.chat.buttons import follow as following
from bot.chat.buttons.preview import preview_message
from bot.chat.commands.forecasts import Name, Season
from bot.chat.forms import Form
from bot.chat.messages import Message
from bot.chat.responding import Interaction, Reply, Request, open_form, respond
from bot.importers.dates import typed_date
from bot.importers.source import MAX_FILE_BYTES, check_size
from bot.present.card import Card, note
from bot.present.results import change_line, races_card, season_card
from bot.present.voice import Markup
from bot.service.admin import results
from bot.service.admin.export import export_csv
from bot.service.importing import uploads
from bot.service.importing.draft import Draft

group = app_commands.Group(name="results", description="…")


async def _preview(
    request: Request, draft: Draft, course: str | None, season: int | None, date: str | None
) -> Reply:
    draft.give("course", course)
    draft.give("season", season)
    draft.give(
        "date",
        date
        and typed_date(date, season or request.context.today.year, request.say.language.date_order),
    )
    return await preview_message(request, draft)


@group.command()
@app_commands.autocomplete(course=completion.course, date=completion.recent_day)
async def upload(
    interaction: Interaction,
    file: discord.Attachment,
    course: Name | None = None,
    season: Season | None = None,
    date: Name | None = None,
    columns: Name | None = None,
    encoding: Name | None = None,
) -> None:
    async def handler(request: Request) -> Reply:
        check_size(file.size)
        files, named = (
            [(file.filename, await file.read())],
            columns.replace(";", ",").split(",") if columns else [],
        )
        draft = await asyncio.to_thread(uploads.read_files, request.context, files, named, encoding)
        return await _preview(request, draft, course, season, date)

    await respond(interaction, handler, admin=True)


@group.command()
@app_commands.autocomplete(course=completion.course, date=completion.recent_day)
async def paste(
    interaction: Interaction,
    course: Name | None = None,
    date: Name | None = None,
    label: Name | None = None,
) -> None:
    async def on_text(request: Request, text: str) -> Reply:
        return await _preview(
            request, uploads.read_typed(request.context, text, label), course, None, date
        )

    async def form(request: Request) -> Form:
        say = request.say.plain
        return Form(say("paste.title"), say("paste.label"), on_text, example=say("paste.example"))

    await open_form(interaction, form)


@group.command()
@app_commands.autocomplete(race=completion.race, course=completion.course)
async def show(
    interaction: Interaction,
    race: Name | None = None,
    course: Name | None = None,
    season: Season | None = None,
) -> None:
    async def handler(request: Request) -> Reply:
        context, zone = request.context, request.context.settings.zone
        if race:
            return races_card(
                request.say, results.find_races(context, race, request.when(course, season)), zone
            )
        races = results.in_latest_season(results.stored_races(context, course, season))
        return season_card(request.say, races, await results.history(context), zone)

    await respond(interaction, handler, admin=True)


@group.command()
@app_commands.autocomplete(race=completion.race, course=completion.course)
async def void(
    interaction: Interaction,
    race: Name,
    course: Name | None = None,
    season: Season | None = None,
    restore: bool = False,
) -> None:
    async def handler(request: Request) -> Reply:
        changed = await results.set_void(
            request.context, race, request.when(course, season), not restore
        )
        return note(request.say("results.restored" if restore else "results.voided", race=changed))

    await respond(interaction, handler, admin=True)


@group.command()
async def undo(interaction: Interaction) -> None:
    async def handler(request: Request) -> Reply:
        return note(
            change_line(
                request.say, await results.undo(request.context), request.context.settings.zone
            )
        )

    await respond(interaction, handler, admin=True)


@group.command()
@app_commands.autocomplete(course=completion.course)
async def export(
    interaction: Interaction, course: Name | None = None, season: Season | None = None
) -> None:
    def compute(request: Request) -> Reply:
        request.context.book.require_results()
        # Excel needs the byte order mark.
        data = export_csv(request.context, course, season).encode("utf-8-sig")
        files = (
            {"results.csv": data}
            if len(data) <= MAX_FILE_BYTES
            else {"results.csv.gz": gzip.compress(data)}
        )
        return Message(note(request.say("results.exported")), files=files)

    await respond(interaction, lambda request: asyncio.to_thread(compute, request), admin=True)


@group.command()
async def follow(
    interaction: Interaction,
    link: app_commands.Range[str, 1, 1000] | None = None,
    stop: bool = False,
) -> None:
    await respond(interaction, lambda request: following.follow(request, link, stop), admin=True)


@group.command()
@app_commands.autocomplete(course=completion.course)
async def post(interaction: Interaction, course: Name | None = None) -> None:
    async def handler(request: Request) -> Reply:
        card, server_id = Card(), interaction.guild_id or 0
        for made, new in await interaction.client.rounds.post_now(server_id, course):
            link = Markup(
                f"https://discord.com/channels/{server_id}/{made.channel_id}/{made.message_id}"
            )
            card.add(
                request.say(
                    "post.sent" if new else "post.already",
                    course=made.course,
                    date=made.day,
                    link=link,
                )
            )
        return card

    await respond(interaction, handler, admin=True)
