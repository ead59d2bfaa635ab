"""`/results`: getting results in, looking at them and correcting them."""

import discord
from discord import app_commands

from bot.chat import completion
from bot.chat.buttons.preview import preview_message
from bot.chat.buttons.undo import undo_message
from bot.chat.commands.follow import follow
from bot.chat.commands.options import ADMINS_ONLY, Name, Season
from bot.chat.forms import Form, opens_form
from bot.chat.messages import Message
from bot.chat.posting_by_hand import post_now
from bot.chat.request import Request
from bot.chat.responding import Reply, responds
from bot.present.card import note
from bot.present.results import edited_card, races_card, season_card, taken_card, voided_card
from bot.present.voice import Voice
from bot.readers.source import check_size
from bot.service.admin import editing, results, undoing, upkeep
from bot.service.admin.export import export_files
from bot.service.importing import uploads
from bot.service.importing.draft import Draft

group = app_commands.Group(name="results", description="…", default_permissions=ADMINS_ONLY)


async def _preview(
    request: Request, draft: Draft, course: str | None, season: int | None, date: str | None
) -> Reply:
    draft.answers.typed_order = request.say.language.date_order
    draft.answers.give_all({"course": course, "season": str(season or ""), "date": date})
    return await preview_message(request, draft)


@group.command()
@app_commands.autocomplete(course=completion.course, date=completion.recent_day)
@responds(admin=True)
async def upload(
    request: Request,
    file: discord.Attachment,
    course: Name | None = None,
    season: Season | None = None,
    date: Name | None = None,
    columns: Name | None = None,
    encoding: Name | None = None,
) -> Reply:
    check_size(file.size)
    files = [(file.filename, await file.read())]
    named = columns.replace(";", ",").split(",") if columns else []
    draft = await request.compute(uploads.read_files, request.context, files, named, encoding)
    return await _preview(request, draft, course, season, date)


class PasteForm(Form):
    """The form in which an admin types a finishing order."""

    def __init__(self, say: Voice, course: str | None, date: str | None, label: str | None) -> None:
        super().__init__(say("paste.title"), say("paste.label"), example=say("paste.example"))
        self._course = course
        self._date = date
        self._label = label

    async def submit(self, request: Request) -> Reply:
        draft = uploads.read_typed(request.context, self.typed, self._label)
        return await _preview(request, draft, self._course, None, self._date)


@group.command()
@app_commands.autocomplete(course=completion.course, date=completion.recent_day)
@opens_form
async def paste(
    request: Request,
    course: Name | None = None,
    date: Name | None = None,
    label: Name | None = None,
) -> Form:
    return PasteForm(request.say.plain, course, date, label)


@group.command()
@app_commands.autocomplete(race=completion.race, course=completion.course)
@responds(admin=True)
async def show(
    request: Request,
    race: Name | None = None,
    course: Name | None = None,
    season: Season | None = None,
) -> Reply:
    context = request.context
    if race:
        race = completion.race_meant(request, race)
        races = results.find_races(context, race, request.when(course, season))
        return races_card(request.say, races, context.settings.zone)
    races = results.in_latest_season(results.stored_races(context, course, season))
    changes = await undoing.history(context)
    return season_card(request.say, races, changes, context.settings.zone)


@group.command()
@app_commands.autocomplete(race=completion.race, course=completion.course)
@responds(admin=True)
async def void(
    request: Request,
    race: Name,
    course: Name | None = None,
    season: Season | None = None,
    restore: bool = False,
) -> Reply:
    race = completion.race_meant(request, race)
    when = request.when(course, season)
    changed = await results.set_void(request.context, race, when, not restore)
    return voided_card(request.say, changed, restore)


@group.command()
@app_commands.autocomplete(race=completion.race, boat=completion.any_boat, course=completion.course)
@responds(admin=True)
async def edit(
    request: Request,
    race: Name,
    boat: Name | None = None,
    course: Name | None = None,
    season: Season | None = None,
    code: Name | None = None,
    place: app_commands.Range[int, 1, 9999] | None = None,
    time: Name | None = None,
    points: float | None = None,
    remove: bool = False,
    new: bool = False,
    date: Name | None = None,
    label: Name | None = None,
) -> Reply:
    race = completion.race_meant(request, race)
    wanted = editing.Wanted(boat, code, place, time, points, remove, new, date, label)
    change = await editing.edit_race(request.context, race, request.when(course, season), wanted)
    return edited_card(request.say, change, wanted)


@group.command()
@app_commands.autocomplete(change=completion.change)
@responds(admin=True)
async def undo(request: Request, change: Name | None = None) -> Reply:
    return await undo_message(request, undoing.change_number(change))


@group.command()
@app_commands.autocomplete(change=completion.change)
@responds(admin=True)
async def redo(request: Request, change: Name | None = None) -> Reply:
    step = await undoing.plan_redo(request.context, undoing.change_number(change))
    redone = await undoing.take(request.context, step)
    zone = request.context.settings.zone
    return await request.compute(taken_card, request.say, step, redone, zone)


@group.command()
@app_commands.autocomplete(course=completion.course)
@responds(admin=True)
async def export(
    request: Request, course: Name | None = None, season: Season | None = None
) -> Reply:
    await request.compute(upkeep.require_sound, request.context.database.path)
    request.context.results.require_results()
    files = await request.compute(export_files, request.context, course, season)
    said = "results.exported" if len(files) == 1 else "results.exported_part"
    return [
        Message(note(request.say(said, number=number, count=len(files))), files={name: data})
        for number, (name, data) in enumerate(files.items(), start=1)
    ]


group.command()(follow)


@group.command()
@app_commands.autocomplete(course=completion.course)
@responds(admin=True)
async def post(request: Request, course: Name | None = None) -> Reply:
    return await post_now(request, course)
