"""The language files. A new language is one more folder in `locales/`."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from babel import Locale

DateOrder = Literal["dmy", "mdy", "ymd"]
DEFAULT = "en"
LOCALES = Path(__file__).with_name("locales")


@dataclass(frozen=True)
class Language:
    """One language: its strings, how it writes dates, and the words that members may type."""

    code: str
    name: str
    locale: Locale
    date_order: DateOrder | None  # where all who write the language agree on one
    me: list[str]
    versus: list[str]
    nobody: list[str]

    @property
    def strings(self) -> Mapping[str, str]:
        return _strings(self.code)


def _read(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text("utf-8"))


@cache
def _strings(code: str) -> dict[str, str]:
    """A language's strings by dotted key. They are read only once it is spoken."""
    tables = [_read(path) for path in (LOCALES / code).glob("*.toml")]
    for table in tables:
        table.pop("language", None)
    return {key: text for table in tables for key, text in _flattened(table)}


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


@cache
def languages() -> dict[str, Language]:
    found = {}
    for about in sorted(LOCALES.glob("*/language.toml")):
        code = about.parent.name
        meta = _read(about)["language"]
        found[code] = Language(
            code,
            meta["name"],
            Locale.parse(meta["locale"]),
            meta.get("date_order"),
            meta["me"],
            meta["versus"],
            meta["nobody"],
        )
    return found


def language_for(locale: str) -> Language:
    """The language of a code such as `da` or `en-GB`, or English if there is no file for it."""
    return languages().get(locale) or languages().get(locale.split("-")[0]) or languages()[DEFAULT]


# Members mix languages, so every language's words are understood.


def me_words() -> set[str]:
    return {word for language in languages().values() for word in language.me}


def versus_words() -> set[str]:
    return {word for language in languages().values() for word in language.versus}


def means_nobody(typed: str) -> bool:
    return any(typed.strip().casefold() in each.nobody for each in languages().values())
