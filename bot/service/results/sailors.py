"""The sailors that one cell names, such as the two in "Vera Stone & Tove Marsh"."""

import re
from collections.abc import Callable
from functools import lru_cache

_SEPARATOR = re.compile(r"(\s*(?:[&/+,;()]|\s(?:and|og|with|med|[-–])\s)\s*)", re.IGNORECASE)


def is_full_name(name: str) -> bool:
    """Return whether it has a first and a last name. A first name alone may be anyone's."""
    return len(name.split()) > 1


def _with_surname(part: str, text: str) -> str:
    """Return "Ann Oar" for the "Ann" in "Ann & Bo Oar"."""
    last = _SEPARATOR.split(text)[-1]
    shares_it = part and not is_full_name(part) and is_full_name(last)
    return f"{part} {last.split()[-1]}" if shares_it else part


@lru_cache(maxsize=8192)
def names_in(text: str) -> tuple[str, ...]:
    """Return the text itself, and then each name that is a part of it."""
    parts = _SEPARATOR.split(text)[::2]
    names = (text, *parts, *(_with_surname(part, text) for part in parts))
    return tuple(dict.fromkeys(filter(None, names)))


def with_names_replaced(text: str, new_name: Callable[[str], str | None]) -> str:
    """Return the text with each of its `names_in` replaced, where `new_name` gives another."""
    if whole := text and new_name(text):
        return whole
    pieces = _SEPARATOR.split(text)
    pieces[::2] = [
        part and (new_name(_with_surname(part, text)) or new_name(part) or part)
        for part in pieces[::2]
    ]
    return "".join(pieces)
