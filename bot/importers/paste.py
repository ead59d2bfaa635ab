"""A finishing order typed by hand: a name per line, with a time or a code if there is one."""

import re
from collections.abc import Iterator
from itertools import pairwise

from bot.importers import cells
from bot.importers.entrants import Entrant, Entry, Heat, name_boats
from bot.importers.source import Skipped, Source, SourceRace, check_rows
from bot.importers.titles import race_in_title
from bot.names import tidy
from bot.text import UserError
from model.results import Result, all_timed, allows_finish

_PLACE = re.compile(
    r"[#=]?(\d{1,3})(?:(\.(?!\d)|[):=,]|-(?!\d)|st\b|nd\b|rd\b|th\b)=?\s*|\s+)(?:- )?(?=\S)"
)
_TIME = re.compile(r"\d+[:.]\d\d[\d:.,]*|(?:\d+[ht])?\d+m\d+s?")


def read_paste(text: str, label: str = "") -> Source:
    lines = [
        (number, part)
        for number, line in enumerate(text.splitlines(), 1)
        for part in _boats_on(tidy(line))
    ]
    if len(lines) == 1:  # the whole order on one line
        lines = [(1, part.strip()) for part in lines[0][1].split(", ") if part.strip()]
    check_rows(len(lines))
    # "1 Casper" is a place only in a list that counts up from 1; "49 North" is a name.
    stated = [_PLACE.match(line) for _, line in lines]
    start = next(
        (
            at
            for at, found in enumerate(stated[:3])
            if found and found[1] == "1" and not race_in_title(lines[at][1])
        ),
        None,
    )
    numbered = start is not None and (len(lines) == 1 or any(stated[start + 1 :]) or start == 0)
    if not numbered:
        start = int(bool(lines) and bool(lines[0][1].endswith(":") or race_in_title(lines[0][1])))
    heat = Heat(SourceRace(label=label))
    place = finishers = previous = 0
    for (number, line), found in list(zip(lines, stated, strict=True))[start:]:
        given = int(found[1]) if found and (numbered or found[2]) else 0
        tied = given == previous if given else line.startswith("=")
        name, code, seconds = _split(
            line[found.end() :] if found and given else line.lstrip("= "), number
        )
        sailed = allows_finish(code)
        if sailed:
            if numbered and not given and not tied:
                raise UserError("row.no_result", row=number, boat=name)
            if 0 < given < previous:
                raise UserError("row.out_of_order", row=number)
            finishers += 1
            place, previous = place if tied and place else finishers, given
        heat.entries.append(
            Entry(Entrant(name), Result("", code, place if sailed else None, seconds), number)
        )
    _check_times(heat.entries)
    skipped = [Skipped("rows", str(number)) for number, _ in lines[:start]]
    return Source(name_boats([heat] if heat.entries else []), skipped, typed=True)


def _boats_on(line: str) -> Iterator[str]:
    """One as a rule, but `DNF: Anna, Bo` is two."""
    line = cells.with_short_codes(line.lstrip("•*-– "))
    code, colon, names = line.partition(":")
    if colon and code.strip().upper() in cells.NO_FINISH_CODES:
        yield from (f"{name} {code.upper()}" for name in names.split(",") if name.strip())
    elif line:
        yield line


def _split(line: str, number: int) -> tuple[str, str, float | None]:
    """Take a time and a code off either end; what is left is the name."""
    parts, code, seconds = line.replace(";", " ").split(), "", None
    for end in (-1, -1, -1, -1, 0, 0):
        if len(parts) < 2:
            break
        word = parts[end].strip(",()-–:")
        if _TIME.fullmatch(word) and seconds is None:
            try:
                seconds = cells.read_time(re.sub(r"(m\d+)$", r"\1s", word))[0]
            except ValueError:
                raise UserError("row.bad_time", row=number, value=word) from None
        elif (len(word) > 2 or word.isupper()) and cells.read_code(word) in cells.KNOWN_CODES:
            code = cells.strongest(code, cells.read_code(word))
        elif word and word != "FIN":
            continue
        parts.pop(end)
    name = " ".join(parts).strip(" ,:")
    if not name or name.upper() in cells.KNOWN_CODES or (_TIME.fullmatch(name) and ":" in name):
        raise UserError("row.no_boat", row=number)
    return name, code, seconds


def _check_times(entries: list[Entry]) -> None:
    """Times would overrule the typed order, so they must agree with it."""
    if all_timed(entry.result for entry in entries):
        timed = [
            (e.result.seconds, e.row) for e in entries if e.result.finished and e.result.seconds
        ]
        for (earlier, _), (later, row) in pairwise(timed):
            if later < earlier:
                raise UserError("row.out_of_order", row=row)
