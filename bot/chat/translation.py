"""Command and option names in each language, taken from the language files."""

from collections.abc import Iterable
from typing import Any

import discord
from discord import app_commands
from discord.app_commands import TranslationContextLocation as Location

from bot.languages import DEFAULT, Language, language_for, languages
from bot.present.status import posting_day
from bot.present.voice import Voice

AnyCommand = app_commands.Command[Any, ..., Any] | app_commands.Group


def _key(location: Location, subject: Any) -> str:
    part = "name" if location.name.endswith("_name") else "about"
    if isinstance(subject, app_commands.Parameter):
        return f"option.{subject.name}.{part}"
    return f"command.{subject.qualified_name.replace(' ', '.')}.{part}"


def _about_option(language: Language, command: AnyCommand, name: str) -> str:
    """An option's description: the command's own if it has one, or else the shared one."""
    own = f"command.{command.qualified_name.replace(' ', '.')}.{name}"
    is_its_own = name != "name" and own in language.strings  # `name` there is the command's
    return language.strings[own] if is_its_own else language.strings[f"option.{name}.about"]


def describe(command: AnyCommand) -> None:
    """Give a command, and everything under it, the default language's descriptions."""
    language = languages()[DEFAULT]
    command.description = language.strings[_key(Location.command_description, command)]
    if isinstance(command, app_commands.Group):
        for child in command.commands:
            describe(child)
    else:
        app_commands.describe(
            **{
                p.name: app_commands.locale_str(_about_option(language, command, p.name))
                for p in command.parameters
            }
        )(command)


def worded_choices(option: str, values: Iterable[str]) -> list[app_commands.Choice[str]]:
    """Return an option's choices, shown as the strings `option.OPTION.VALUE`."""
    strings = languages()[DEFAULT].strings
    keys = {value: f"option.{option}.{value}" for value in values}
    return [
        app_commands.Choice(name=app_commands.locale_str(strings[key], key=key), value=value)
        for value, key in keys.items()
    ]


class Translator(app_commands.Translator):
    """Gives Discord the names and descriptions of commands in each language."""

    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        language = language_for(locale.value)
        subject = context.data
        if language.code == DEFAULT:
            return None
        if isinstance(subject, app_commands.Choice):
            if key := string.extras.get("key"):
                return language.strings[key]
            weekday = string.extras.get("weekday")
            return None if weekday is None else posting_day(Voice(language, discord=False), weekday)
        if (
            isinstance(subject, app_commands.Parameter)
            and context.location is Location.parameter_description
        ):
            return _about_option(language, subject.command, subject.name)
        return language.strings[_key(context.location, subject)]
