"""The language files. A new language is one more file in `locales/`."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from babel import Locale

from bot.importers.dates import DateOrder
from bot.service.forecasts.odds import Asker

DEFAULT = "en"
LOCALES = Path(__file__).with_name("locales")


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    locale: Locale
    date_order: DateOrder | None  # where all who write the language agree on one
    me: list[str]
    versus: list[str]
    nobody: list[str]
    strings: Mapping[str, str]


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


@cache
def languages() -> dict[str, Language]:
    found = {}
    for path in sorted(LOCALES.glob("*.toml")):
        table = tomllib.loads(path.read_text(encoding="utf-8"))
        meta = table.pop("language")
        found[path.stem] = Language(
            path.stem,
            meta["name"],
            Locale.parse(meta["locale"]),
            meta.get("date_order"),
            meta["me"],
            meta["versus"],
            meta["nobody"],
            dict(_flattened(table)),
        )
    return found


def language_for(locale: str) -> Language:
    """For a code such as `da` or `en-GB`; English if there is no file for it."""
    return languages().get(locale) or languages().get(locale.split("-")[0]) or languages()[DEFAULT]


def asker(boat: str | None = None) -> Asker:
    """Members mix languages, so every language's words are understood."""
    every = languages().values()
    return Asker(
        {w for each in every for w in each.me}, {w for each in every for w in each.versus}, boat
    )


def means_nobody(typed: str) -> bool:
    return any(typed.strip().casefold() in each.nobody for each in languages().values())
