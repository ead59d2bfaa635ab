"""The pages of `/help`. Each fits one phone screen."""

from collections.abc import Sequence

from bot.present.card import Card
from bot.present.voice import Markup, Voice

# Discord lists the rest as soon as an admin types a group's name.
WEEKLY_COMMANDS = ("results upload", "results follow", "results edit", "results undo")
OTHER_ADMIN_COMMANDS = ("results", "boats", "courses", "series", "setup")


def members_help(say: Voice, commands: Sequence[str]) -> Card:
    card = Card(say("help.title"))
    card.add(*_lines(say, commands))
    card.add(say("help.example"))
    return card


def odds_help(say: Voice) -> Card:
    return Card(say("help.odds_button"), [[say("help.reading")]])


def data_help(say: Voice) -> Card:
    card = Card(say("help.data_button"))
    card.add(say("help.stored"), say("picks.privacy"))
    card.add(say("help.erasing"))
    return card


def admins_help(say: Voice) -> Card:
    card = Card(say("help.admins_button"))
    card.add(*_lines(say, WEEKLY_COMMANDS))
    card.add(say("help.more"), *_lines(say, OTHER_ADMIN_COMMANDS))
    return card


def _lines(say: Voice, commands: Sequence[str]) -> list[str]:
    return [
        say(
            "help.line",
            name=Markup(say.command(path)),
            about=say(f"command.{path.replace(' ', '.')}.about"),
        )
        for path in commands
    ]
