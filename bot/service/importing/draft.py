"""An upload with the admin's answers so far, and the questions that may still be open."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from bot.names import name_key, tidy
from bot.service.importing.flat import Source
from bot.text import Text
from storage.ledger import FactKind

# Each is also a terminal option. From "class" on, answers are written `subject=value`.
Option = Literal[
    "course", "season", "date", "date-order", "stray-dates", "scoring",
    "class", "fleet-is", "date-is", "race-is", "boat-is",
]  # fmt: skip
NEW = "new"


class Choice(NamedTuple):
    value: str
    label: Text


@dataclass(frozen=True)
class Question:
    option: Option
    subject: str
    text: Text
    choices: Sequence[Choice] = ()
    blocking: bool = True  # otherwise saving takes the cautious answer
    free_text: bool = False
    proposal: str = ""  # the answer that the results themselves point to

    def written(self, value: str) -> str:
        return f"{self.subject}={value}" if self.subject else value


@dataclass
class Draft:
    sources: list[Source]
    answers: dict[Option, list[str]] = field(default_factory=dict)
    taught: dict[FactKind, dict[str, str]] = field(default_factory=dict)  # how the file was read
    followed: bool = False  # read from Manage2Sail by the bot
    revision: int = 0  # of the results that the preview was made against

    def give(self, option: Option, *values: object) -> None:
        """Later answers outrank earlier ones; blank ones are none."""
        written = [tidy(str(value)) for value in values if value is not None]
        self.answers.setdefault(option, []).extend(filter(None, written))

    def answer(self, option: Option, subject: str = "") -> str | None:
        for written in reversed(self.answers.get(option, [])):
            if not subject:
                return written
            cuts = (at for at, letter in enumerate(written) if letter == "=")
            for cut in cuts:  # names may hold an equals sign themselves
                if name_key(written[:cut]) == name_key(subject):
                    return written[cut + 1 :].strip()
        return None


class OpenQuestionError(Exception):
    """Planning cannot go on without this answer."""

    def __init__(self, question: Question) -> None:
        self.question = question


def plain_choices(values: Sequence[str]) -> list[Choice]:
    return [Choice(value, Text("plain", value=value)) for value in values]
