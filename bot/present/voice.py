"""Filling in a language's strings, so that users' text stays text.

In a string, `{name}` is a value, `{name:spec}` a value in one of the formats below, and
`{option:course}` and `{command:boats merge}` are spelled as the reader would type them.
`{count:# race|# races}` picks a plural form, in CLDR's order, and puts the number for `#`.
"""

import datetime as dt
import re
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from string import Formatter

from babel.dates import format_date, format_datetime, format_time, get_day_names, get_month_names
from babel.lists import format_list
from babel.numbers import format_decimal, format_percent

from bot.languages import Language
from bot.service.results.sheet import RaceSheet
from bot.text import Text

MAX_LIST_CHARACTERS = 600
LEAST_CHANCE = 0.001
_PLURAL_CATEGORIES = ("zero", "one", "two", "few", "many")
_TERMINAL_COMMANDS = {"results upload": "import", "results export": "export"}
_MARKDOWN = re.compile(r"[\\*_~|`\[\]<>]|^[#+-]|(?<=^\d)\.(?= )|(?<=^\d\d)\.(?= )|:(?=\S)")

# Babel is slow, and a club's web pages show the same few hundred dates and figures over and over.
_date = lru_cache(maxsize=1024)(format_date)
_percent = lru_cache(maxsize=1024)(format_percent)
_decimal = lru_cache(maxsize=1024)(format_decimal)


class Markup(str):
    """Text that is already safe to show."""


def escape(text: str) -> str:
    """No formatting, link or mention survives. A zero-width space breaks what `\\` cannot."""
    return _MARKDOWN.sub(r"\\\g<0>", text).replace("@", "@\u200b").replace("://", ":\u200b//")


def percent_shown(chance: float) -> Decimal:
    """The figure that a reader sees: whole, or to a tenth within five points of either end."""
    chance = min(max(chance, LEAST_CHANCE), 1 - LEAST_CHANCE)
    return round(Decimal(str(chance)) * 100, 1 if min(chance, 1 - chance) < 0.05 else 0)


class Voice:
    """A language, spoken either in Discord's Markdown or as plain text."""

    def __init__(self, language: Language, discord: bool) -> None:
        self.language = language
        self.discord = discord
        self._locale = language.locale

    @property
    def plain(self) -> "Voice":
        """For charts, buttons and menus, which show no Markdown."""
        return Voice(self.language, discord=False)

    def __call__(self, key: str, /, **values: object) -> Markup:
        strings = self.language.strings
        template = strings[key] if self.discord else strings[key].replace("**", "")
        parts = []
        for literal, name, spec, _ in Formatter().parse(template):
            parts.append(literal)
            if name in ("option", "command"):
                parts.append(
                    self._option(spec or "") if name == "option" else self.command(spec or "")
                )
            elif name:
                parts.append(self.show(values[name], spec or ""))
        return Markup("".join(parts))

    def say(self, text: Text) -> Markup:
        return self(text.key, **text.values)

    def show(self, value: object, spec: str = "") -> str:
        match value:
            case int() | float() if "|" in spec:
                return self._plural(value, spec.split("|"))
            case Markup():
                return value
            case str():
                return escape(value) if self.discord else value
            case Text():
                return self.say(value)
            case RaceSheet():
                return f"{self.show(value.course.name)} {self.race(value)}"
            case dt.datetime():
                return format_datetime(
                    value, self.language.strings["format.moment"], locale=self._locale
                )
            case dt.date():
                return _date(value, self.language.strings[f"format.{spec or 'date'}"], self._locale)
            case dt.time():
                return format_time(value, self.language.strings["format.time"], locale=self._locale)
            case float():
                return self._number(value, spec)
            case list() | tuple():
                return self._list(value, spec)
        return str(value)

    def race(self, race: RaceSheet) -> Markup:
        """By its day or, for want of that, by its series or season."""
        when = race.date or race.series or race.course.season_name(race.season)
        label = race.label_in_series if when is race.series else race.label
        return Markup(" ".join(self.show(part) for part in (when, self.label(label)) if part))

    def label(self, label: str) -> str:
        """Beside a date or in a sentence, a bare number would not read as a race."""
        return self("standings.race", number=label) if label.isdecimal() else label

    def month(self, number: int) -> Markup:
        return Markup(get_month_names(locale=self._locale)[number])

    def weekday(self, number: int) -> Markup:
        return Markup(get_day_names(locale=self._locale)[number])

    def command(self, path: str) -> str:
        if not self.discord:
            return f"`fleetodds {_TERMINAL_COMMANDS.get(path, path)}`"
        words = path.split()
        keys = (".".join(words[: count + 1]) for count in range(len(words)))
        return f"`/{' '.join(self.language.strings[f'command.{key}.name'] for key in keys)}`"

    def _option(self, name: str) -> str:
        return (
            f"`{self.language.strings[f'option.{name}.name']}`"
            if self.discord
            else f"--{name.replace('_', '-')}"
        )

    def _plural(self, count: float, forms: Sequence[str]) -> str:
        rule = self._locale.plural_form
        categories = [each for each in _PLURAL_CATEGORIES if each in rule.tags] + ["other"]
        form = forms[min(categories.index(rule(count)), len(forms) - 1)]
        return form.replace("#", self.show(count))

    def _number(self, value: float, spec: str) -> str:
        if spec == "chance":  # never 0% or 100%
            figure = percent_shown(value)
            pattern = "0.0%" if figure.as_tuple().exponent else "0%"
            bound = _bound(value, min(max(value, LEAST_CHANCE), 1 - LEAST_CHANCE))
            return bound + _percent(figure / 100, pattern, self._locale)
        if spec == "odds":
            fair = 1 / max(value, 1e-9)
            shown = min(max(fair, 1.01), 1000)
            return _bound(fair, shown) + format_decimal(
                shown, "0.00" if shown < 100 else "0", self._locale
            )
        return _decimal(value, spec or "0.###", self._locale)

    def _list(self, values: Sequence[object], spec: str) -> str:
        items = [self.show(value) for value in values]
        while (
            self.discord
            and len(items) > 1
            and sum(map(len, items)) + 2 * len(items) > MAX_LIST_CHARACTERS
        ):
            items.pop()
        if len(items) < len(values):
            return f"{', '.join(items)} {self('more', count=len(values) - len(items))}"
        return (
            format_list(items, "or" if spec == "or" else "standard", self._locale)
            if spec
            else ", ".join(items)
        )


def _bound(value: float, shown: float) -> str:
    return "<" if value < shown else ">" if value > shown else ""
