"""A finishing order typed by hand: a name per line, with a time or a code if there is one."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from bot.importers import cells
from bot.importers.source import (
    Skipped,
    Source,
    SourceRace,
    SourceResult,
    SourceSeries,
    check_rows,
    note,
)
from bot.importers.titles import race_in_title
from bot.names import MAX_NAME_LENGTH, name_key, tidy
from bot.text import UserError
from model.finishing import allows_finish
from model.records import Entrant

_PLACE = re.compile(
    r"[#=]?(\d{1,3})(?:(\.(?!\d)|[):=,]|-(?!\d)|st\b|nd\b|rd\b|th\b)=?\s*|\s+)(?:- )?(?=\S)"
)
_TIME = re.compile(r"\d+[:.]\d\d[\d:.,]*|(?:\d+[ht])?\d+m\d+s?")
# "Retired" is also a word in boats' names, so it is a code only where it stands apart from one.
_RETIRED_AS_A_CODE = re.compile(
    r"(?<=[-–,;:(] )(?i:retired)$|\((?i:retired)\)|^(?i:retired)(?= ?:)|"
    r"(?<=[^\d\s.)] )retired$|(?<=\d )retired$|(?<=[a-zæøå] )RETIRED$"
)


class _Line(NamedTuple):
    number: int
    text: str


def read_paste(text: str, label: str = "") -> Source:
    lines = _lines(text)
    start, numbered = _start_of_the_list(lines)
    skipped = [Skipped("rows", str(line.number)) for line in lines[:start]]
    results: dict[int, SourceResult] = {}  # by index into the lines
    place = 0
    next_place = 1
    any_stated = False
    for at, (number, line) in list(enumerate(lines))[start:]:
        found = _PLACE.match(line)
        stated = int(found[1]) if found and (numbered or found[2]) else 0
        rest = line[found.end() :] if found and stated else line.lstrip("= ")
        name, code, seconds = _split(rest, number)
        if not code and "retired" in name.casefold().split():
            skipped.append(note("name_or_code", "", name))
        if not allows_finish(code):
            results[at] = SourceResult(Entrant(name), code, None, seconds)
            continue
        tied = line.startswith("=") and place > 0
        if numbered and not stated and not tied and not code:
            raise UserError("row.no_result", row=number, boat=name)
        if 0 < stated < place:
            raise UserError("row.out_of_order", row=number)
        if not stated and code and len(lines) - start == 1:
            results[at] = SourceResult(Entrant(name), code, None, seconds)  # only a penalty
            continue
        any_stated |= bool(stated)
        place = stated or (place if tied else next_place)
        next_place = max(next_place, place) + 1
        results[at] = SourceResult(Entrant(name), code, place, seconds)
    _check([(lines[at].number, result) for at, result in results.items()])
    race = SourceRace(label, results=list(results.values()), numbered=any_stated)
    return Source([SourceSeries([race])] if results else [], skipped, typed=True)


def _lines(text: str) -> list[_Line]:
    lines = [
        _Line(number, part)
        for number, line in enumerate(text.splitlines(), 1)
        for part in _boats_on(tidy(line))
    ]
    if len(lines) == 1:  # the whole order on one line
        parts = (part.strip() for part in lines[0].text.split(", "))
        lines = [_Line(1, _with_short_codes(part)) for part in parts if part]
    check_rows(len(lines))
    return lines


def _start_of_the_list(lines: Sequence[_Line]) -> tuple[int, bool]:
    """How many lines are titles, and whether the rest are numbered.

    "1 Casper" is a place only in a list that counts up from 1; "49 North" is a name.
    """
    stated = [_PLACE.match(line.text) for line in lines]
    for at, found in enumerate(stated[:3]):
        first = found and found[1] == "1" and not race_in_title(lines[at].text)
        if first and (at == 0 or any(stated[at + 1 :])):
            return at, True
    has_title = lines and (lines[0].text.endswith(":") or race_in_title(lines[0].text))
    return int(bool(has_title)), False


def _boats_on(line: str) -> Iterator[str]:
    """One as a rule, but `DNF: Anna, Bo` is two."""
    line = _with_short_codes(line.lstrip("•*-– "))
    code, colon, names = line.partition(":")
    if colon and code.strip().upper() in cells.NO_FINISH_CODES:
        yield from (f"{name} {code.upper()}" for name in names.split(",") if name.strip())
    elif line:
        yield line


def _with_short_codes(line: str) -> str:
    def short(found: re.Match[str]) -> str:
        return found[0] if found[0].casefold() == "retired" else cells.read_code(found[0])

    return cells.SPELLED_OUT.sub(short, _RETIRED_AS_A_CODE.sub("RET", line))


def _split(line: str, number: int) -> tuple[str, str, float | None]:
    """Take a time and a code off either end; what is left is the name."""
    parts = line.replace(";", " ").split()
    code = ""
    seconds = None
    for end in (-1, -1, -1, -1, 0, 0):
        if len(parts) < 2:
            break
        word = parts[end].strip(",()-–:")
        if _TIME.fullmatch(word) and seconds is None:
            try:
                seconds = cells.read_time(re.sub(r"(m\d+)$", r"\1s", word))[0]
            except ValueError:
                raise UserError("row.bad_time", row=number, value=word) from None
        elif _is_a_code(word):
            code = cells.strongest(code, cells.read_code(word))
        elif word and word != "FIN":
            continue
        parts.pop(end)
    name = " ".join(parts).strip(" ,:")
    if not name or name.upper() in cells.KNOWN_CODES or (_TIME.fullmatch(name) and ":" in name):
        raise UserError("row.no_boat", row=number)
    if len(name) > MAX_NAME_LENGTH:
        raise UserError("row.long_name", row=number, limit=MAX_NAME_LENGTH)
    return name, code, seconds


def _is_a_code(word: str) -> bool:
    if word.casefold() == "retired" or (len(word) < 3 and not word.isupper()):
        return False
    return cells.read_code(word) in cells.KNOWN_CODES


def _check(results: Sequence[tuple[int, SourceResult]]) -> None:
    """A boat is listed once, and any times agree with the typed order."""
    seen: dict[str, int] = {}
    for row, result in results:
        name = result.entrant.name
        if name_key(name) in seen:
            raise UserError("row.boat_twice", row=row, other=seen[name_key(name)], boat=name)
        seen[name_key(name)] = row
    times = [(result.seconds or 0, row) for row, result in results if result.finished]
    if all(seconds for seconds, _ in times):
        for (earlier, _), (later, row) in pairwise(times):
            if later < earlier:
                raise UserError("row.out_of_order", row=row)
