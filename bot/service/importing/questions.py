"""What an upload leaves open, and the admin's answers."""

import datetime as dt
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple, TypeVar, get_args

from bot.languages import DateOrder, means_nobody
from bot.names import name_key, tidy
from bot.readers.cells import read_season
from bot.readers.dates import ORDERS, typed_date
from bot.readers.headings import read_named_columns
from bot.readers.source import Season
from bot.text import Text, UserError
from model.records import Rated

# The kinds of question. Each is also the terminal option that answers it. From "class" on, an
# answer is about one subject, such as one boat's name.
Option = Literal[
    "columns", "course", "season", "date-order", "date", "stray-dates", "season-start", "points",
    "scoring", "rate", "edits", "discards", "series-is",
    "class", "fleet-is", "date-is", "race-is", "boat-is",
]  # fmt: skip
Bulk = Literal["matches", "duplicates"]  # the questions that can be answered all at once
T = TypeVar("T", bound=str)

NEW = "new"
SAME = "same"
NO_DATE = "none"
ALL = "all"
MAX_RACES = 500  # in a series
MID_YEAR = 7  # a season that is written 2025/26 starts in July, unless its races say otherwise


class Choice(NamedTuple):
    """One answer to a question, and its words."""

    value: str
    label: Text


def plain_choices(values: Sequence[str]) -> list[Choice]:
    """Return choices that are shown just as their values, such as names of courses."""
    return [Choice(value, Text("plain", value=value)) for value in values]


@dataclass(frozen=True)
class Question:
    """Something that a preview asks, with the terminal option that answers it."""

    option: Option
    text: Text
    choices: Sequence[Choice] = ()
    subject: str = ""  # the name or date that it is about, where an upload may ask about several
    blocking: bool = True  # otherwise saving takes the cautious answer
    free_text: bool = False  # an answer may be typed, as well as chosen
    bulk: Bulk | None = None  # answering all at once takes its first choice
    race_ids: Sequence[str] = ()  # the races that a fetch holds back until it is answered


class OpenQuestionError(Exception):
    """Planning cannot go on without this answer."""

    def __init__(self, question: Question) -> None:
        """Stop the import until the admin has answered this question."""
        self.question = question


@dataclass
class Answers:
    """What an admin has said about one upload. Most mappings are by a subject's `name_key`."""

    today: dt.date
    typed_order: DateOrder | None = None  # how the admin's language writes 6/5
    columns: dict[str, str] = field(default_factory=dict)  # roles, by `heading_key`
    course: str | None = None
    season: Season | None = None
    date_order: DateOrder | None = None  # in the file
    date: dt.date | None = None
    stray_dates: Literal["fix", "keep"] | None = None
    season_start: int | None = None
    high_points: bool | None = None
    scorings: list[str] = field(default_factory=list)
    rate: Rated | None = None
    keep_edits: bool | None = None
    discards: tuple[int, ...] | None = None  # the races that each bring one
    same_series: bool | None = None  # for all whose titles are in doubt
    classes: dict[str, str] = field(default_factory=dict)
    fleets: dict[str, str] = field(default_factory=dict)
    dates: dict[str, dt.date | None] = field(default_factory=dict)
    same_race: dict[str, bool] = field(default_factory=dict)  # "" is all that are in doubt
    boats: dict[str, str | None] = field(default_factory=dict)  # None is a boat of its own

    def give_all(self, given: Mapping[Option, str | None]) -> None:
        """Note several answers. The season is read first, since it gives a typed date its year."""
        for option in get_args(Option):
            if text := tidy(given.get(option) or ""):
                self.give(option, text)

    def give(self, option: Option, written: str, subject: str = "") -> None:
        """Note one answer as it was typed or chosen, or refuse it if it cannot be read."""
        text = tidy(written)
        key = name_key(subject)
        match option:
            case "columns":
                self.columns |= read_named_columns([text])
            case "course":
                self.course = text
            case "season":
                self.season = self._season(text)
            case "date-order":
                self.date_order = _one_of(text, ORDERS)
            case "date":
                self.date = self._day(text)
            case "stray-dates":
                self.stray_dates = "fix" if _one_of(text, ("fix", "keep")) == "fix" else "keep"
            case "season-start":
                self.season_start = read_month(text)
            case "points":
                self.high_points = _one_of(text, ("low", "high")) == "high"
            case "scoring":
                self.scorings.append(name_key(text))
            case "rate":
                self.rate = "helms" if _one_of(text, ("boats", "helms")) == "helms" else "boats"
            case "edits":
                self.keep_edits = _one_of(text, ("keep", "replace")) == "keep"
            case "discards":
                self.discards = read_discards(text)
            case "series-is":
                self.same_series = _one_of(text, (SAME, NEW)) == SAME
            case "class":
                self.classes[key] = text
            case "fleet-is":
                self.fleets[key] = text
            case "date-is":
                self.dates[key] = None if text.casefold() == NO_DATE else self._day(text)
            case "race-is":
                self.same_race[key] = _one_of(text, (SAME, NEW)) == SAME
            case "boat-is":
                self.boats[key] = None if text == NEW else text

    def _season(self, text: str) -> Season:
        """Return the season that the admin typed. Refuse one that has not begun."""
        try:
            season = read_season(text)
        except ValueError:
            season = None
        if not season or season.year > self.today.year:
            raise UserError("import.bad_season", value=text[:20], year=self.today.year)
        return season

    def _day(self, text: str) -> dt.date:
        """Return the day that the admin typed, by default in the season. Refuse a future day."""
        order = self.date_order or self.typed_order
        season = self.season or Season(self.today.year)
        day = typed_date(text, season.year, order)
        if season.through_new_year and day.month < MID_YEAR:
            day = typed_date(text, season.year + 1, order)
        if day > self.today:
            raise UserError("date.future", date=day)
        return day


def _one_of(text: str, values: Sequence[T]) -> T:
    """Return the value that the text spells in any letter case, or refuse the text."""
    for value in values:
        if value == text.casefold():
            return value
    raise UserError("setup.bad_choice", value=text[:40], choices=list(values))


def read_month(text: str) -> int:
    """Return the number of a month that was typed as a number or a name."""
    try:
        return typed_date(f"1.{text}.2000" if text.isdecimal() else f"1 {text}", 2000).month
    except UserError:
        raise UserError("course.bad_month", value=text[:40]) from None


def read_discards(typed: str) -> tuple[int, ...]:
    """Return the numbers of the races that each bring a discard, from what an admin typed.

    `6,9,12` is one discard from the sixth race, two from the ninth and three from the twelfth.
    """
    text = tidy(typed)
    if text == "0" or means_nobody(text):
        return ()
    if re.fullmatch(r"[0-9]{1,3}(?:[ ,;]+[0-9]{1,3})*[,;]?", text):
        steps = tuple(map(int, re.findall(r"\d+", text)))
        if all(earlier < later for earlier, later in pairwise((1, *steps, MAX_RACES + 1))):
            return steps
    raise UserError("series.bad_discards", value=typed[:100])
