"""A finishing order typed by hand: a name per line, with a time or a code if there is one."""

import re
from itertools import pairwise

from bot.importers import cells
from bot.importers.entrants import Entrant, Entry, Heat, name_boats
from bot.importers.source import Source, SourceRace, check_rows
from bot.names import tidy
from bot.text import UserError
from model.results import Result, all_timed

_PLACE = re.compile(r"(=?)(\d{1,3})(?:(\.(?!\d)|[):=]|st\b|nd\b|rd\b|th\b)=?\s*|\s+)(?:- )?(?=\S)")
_TIME = re.compile(r"\d+[:.]\d\d[\d:.,]*")


def read_paste(text: str, label: str = "") -> Source:
    lines = [(number, tidy(line)) for number, line in enumerate(text.splitlines(), 1) if tidy(line)]
    check_rows(len(lines))
    # "1 Casper" is a place only in a list that starts so; "49 North" is a name.
    numbered = bool(lines) and bool(re.match(r"=?1\D", lines[0][1]))
    heat = Heat(SourceRace(label=label))
    place = finishers = 0
    previous = None
    for number, line in lines:
        line = line.lstrip("•*-– ")
        stated = _PLACE.match(line)
        if stated and not (numbered or stated[3]):
            stated = None
        tied = (int(stated[2]) == previous) if stated else line.startswith("=")
        name, code, seconds = _split(line[stated.end() :] if stated else line.lstrip("= "), number)
        result = Result("", code, 1, seconds)
        if result.finished:
            if stated and previous and int(stated[2]) < previous:
                raise UserError("row.out_of_order", row=number)
            finishers += 1
            place = place if tied and place else finishers
            previous = int(stated[2]) if stated else None
        heat.entries.append(
            Entry(Entrant(name), result._replace(place=place if result.finished else None), number)
        )
    _check_times(heat.entries)
    return Source(name_boats([heat] if heat.entries else []), typed=True)


def _split(line: str, number: int) -> tuple[str, str, float | None]:
    """Take a time and a code off either end; what is left is the name."""
    parts, code, seconds = line.replace(";", " ").split(), "", None
    for end in (-1, -1, -1, -1, 0, 0):
        word = parts[end].strip(",()-–:") if len(parts) > 1 else None
        if word is None:
            break
        found = cells.read_code(word) if len(word) > 2 or word.isupper() else ""
        if _TIME.fullmatch(word) and seconds is None:
            try:
                seconds = cells.read_time(word)[0]
            except ValueError:
                raise UserError("row.bad_time", row=number, value=word) from None
        elif found in cells.KNOWN_CODES:
            code = cells.strongest(code, found)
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
