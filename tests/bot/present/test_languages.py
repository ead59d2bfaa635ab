import ast
import re
from pathlib import Path
from string import Formatter
from typing import get_args

import pytest

import bot
from bot.languages import languages
from bot.present.voice import Voice, escape
from bot.readers.dates import ORDERS
from bot.readers.source import FaultReason, SkipReason
from storage.changes import ChangeKind
from storage.errors import Fault

ENGLISH = languages()["en"].strings
SOURCE = [
    node.value
    for path in Path(bot.__file__).parent.rglob("*.py")
    for node in ast.walk(ast.parse(path.read_text("utf-8")))
    if isinstance(node, ast.Constant) and isinstance(node.value, str)
]
SOURCE += [
    text
    for path in Path(bot.__file__).parent.rglob("*.jinja")
    for text in re.findall(r"""say\(["']([\w.]+)""", path.read_text("utf-8"))
]
BUILT = {
    "row": get_args(FaultReason),
    "skipped": get_args(SkipReason),
    "change": get_args(ChangeKind),
    "storage": get_args(Fault),
    "choice": (*ORDERS, "keep", "replace", "boats", "helms"),
    "boats": ("boats", "helms"),
    "rank": ("default", "plain", "exchange"),
    "button": ("save", "type", "accept", "cancel", "follow", "group"),
}
BUILT_KEYS = {f"{group}.{name}" for group, names in BUILT.items() for name in names}


def fields(template):
    return {
        (name, spec) if name in ("option", "command") else name
        for _, name, spec, _ in Formatter().parse(template)
    } - {None}


@pytest.mark.parametrize("code", languages())
def test_every_string_is_translated_with_the_same_values(code):
    strings = languages()[code].strings
    assert strings.keys() == ENGLISH.keys()
    assert [key for key in strings if fields(strings[key]) != fields(ENGLISH[key])] == []


def test_every_key_in_the_code_has_a_string_and_every_string_is_used():
    groups = {key.split(".")[0] for key in ENGLISH if "." in key}
    used = {
        text
        for text in SOURCE
        if re.fullmatch(r"[a-z]+\.[a-z_]+", text)
        and text.split(".")[0] in groups
        and not text.endswith((".csv", ".txt", ".db"))
    }
    assert (used | BUILT_KEYS) - ENGLISH.keys() == set()
    unused = {
        key
        for key in ENGLISH.keys() - set(SOURCE) - BUILT_KEYS
        if not key.startswith(("command.", "option.", "permission.", "format."))
    }
    assert unused == set()


@pytest.mark.parametrize(
    ("value", "english", "danish"),
    [
        (1e-9, "<0.1%", "<0,1%"),
        (0.027, "2.7%", "2,7%"),
        (0.911, "91%", "91%"),
        (0.996, "99.6%", "99,6%"),
        (1.0, ">99.9%", ">99,9%"),
    ],
)
def test_a_chance_is_never_0_or_100_percent(value, english, danish):
    assert [
        Voice(languages()[code], discord=True).show(value, "chance") for code in ("en", "da")
    ] == [english, danish]


@pytest.mark.parametrize(
    ("name", "shown"),
    {
        "**a**_b_": r"\*\*a\*\*\_b\_",
        "@everyone": "@\u200beveryone",
        "<#12>": r"\<#12\>",
        "[a](b)": r"\[a\](b)",
        "# big": r"\# big",
        "1. one": r"1\. one",
        "https://x.dk": "https\\:\u200b//x.dk",
        "Signe M. Sule": "Signe M. Sule",
    }.items(),
)
def test_names_stay_text(name, shown):
    assert escape(name) == shown


def test_plurals():
    say = Voice(languages()["da"], discord=True)
    assert [say.show(count, "# ny|# nye") for count in (0, 1, 2)] == ["0 nye", "1 ny", "2 nye"]
