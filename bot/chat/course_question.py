"""Asking which course a command meant, with a menu that runs the command again.

The question carries all that this needs, so it outlives a restart and nothing is stored: the
command's name is in the menu's id, and its other options are in the footer, one to a line.
"""

import json
from collections.abc import Sequence
from typing import Any

import discord
from discord import app_commands

from bot.chat.messages import MAX_CHOICE, MAX_CHOICES, MAX_FOOTER, Message
from bot.chat.request import Interaction
from bot.languages import Language, languages
from bot.present.card import clip, length, note
from bot.present.voice import Voice
from bot.service.results.boats import Boat
from bot.service.results.sheet import RaceSheet
from bot.text import Text

MENU_ID = r"course:(?P<command>[\w ]+):(?P<option>\w+):\d"
MAX_COURSES_UNASKED = 2  # with more, a message for each would flood the channel
MAX_MENUS = 5  # the rows of a message
SlashCommand = app_commands.Command[Any, ..., Any]


def course_question(say: Voice, interaction: Interaction, problem: Text) -> Message | None:
    """The problem with a menu of courses, if choosing one would settle it."""
    command = interaction.command
    courses = _courses_to_choose_among(problem)
    if not isinstance(command, app_commands.Command) or not courses:
        return None
    given = dict(iter(interaction.namespace))
    option = _option_in_doubt(given, problem)
    given.pop(option, None)
    footer = _as_footer(say.language, given)
    if footer is None or not command.get_parameter(option):
        return None
    card = note(say("course.ask") if problem.key == "course.which" else say.say(problem))
    card.footer = footer
    return Message(card, _menus(say, f"course:{command.qualified_name}:{option}", courses))


def options_in_footer(command: SlashCommand, footer: str) -> dict[str, object]:
    """The options that `course_question` wrote down, whichever language it spoke."""
    parameters = {
        _option_name(language, parameter.name): parameter
        for language in languages().values()
        for parameter in command.parameters
    }
    options: dict[str, object] = {}
    for line in filter(None, footer.split("\n")):
        name, _, written = line.partition(": ")
        parameter = parameters[name]
        is_text = parameter.type is discord.AppCommandOptionType.string
        options[parameter.name] = written if is_text else json.loads(written)
    return options


def _courses_to_choose_among(problem: Text) -> list[str]:
    match problem.key, problem.values:
        case "course.which" | "course.unknown", {"courses": [*names]}:
            return list(dict.fromkeys(map(str, names)))
        case "race.which" | "result.which", {"races": [*fitting]}:
            return _several_courses_of(fitting)
        case "boat.which", {"fitting": [*fitting]}:
            return _several_courses_of(fitting)
    return []


def _several_courses_of(fitting: Sequence[object]) -> list[str]:
    names = dict.fromkeys(
        each.course.name for each in fitting if isinstance(each, Boat | RaceSheet)
    )
    return list(names) if len(names) > 1 else []


def _option_in_doubt(given: dict[str, Any], problem: Text) -> str:
    """`course`, unless what names no course is the `into` of `/courses merge`."""
    if problem.key == "course.unknown" and given.get("into") == problem.values["value"]:
        return "course" if given.get("course") == given["into"] else "into"
    return "course"


def _as_footer(language: Language, options: dict[str, Any]) -> str | None:
    """The options, one to a line. None if they cannot all be written down, as a file cannot."""
    lines = []
    for name, value in options.items():
        if not isinstance(value, str | int | float):
            return None
        written = " ".join(value.split()) if isinstance(value, str) else json.dumps(value)
        if written:
            lines.append(f"{_option_name(language, name)}: {written}")
    footer = "\n".join(lines)
    return footer if length(footer) <= MAX_FOOTER else None


def _option_name(language: Language, option: str) -> str:
    return language.strings[f"option.{option}.name"]


def _menus(say: Voice, id_start: str, courses: Sequence[str]) -> list[discord.ui.Select[Any]]:
    choices = [
        discord.SelectOption(label=clip(name, MAX_CHOICE), value=name[:MAX_CHOICE])
        for name in courses
    ]
    pages = [choices[at : at + MAX_CHOICES] for at in range(0, len(choices), MAX_CHOICES)]
    return [
        discord.ui.Select(
            custom_id=f"{id_start}:{number}", placeholder=say.plain("course.choose"), options=page
        )
        for number, page in enumerate(pages[:MAX_MENUS])
    ]
