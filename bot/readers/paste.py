"""A finishing order typed by hand: a name per line, with a time or a code if there is one."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from bot.names import MAX_NAME_LENGTH, name_key, tidy
from bot.readers import cells
from bot.readers.source import (
    Skipped,
    Source,
    SourceRace,
    SourceResult,
    SourceSeries,
    check_rows,
    note,
)
from bot.readers.titles import read_title
from bot.text import UserError
from model.finishing import allows_finish
from model.records import Entrant

# A place at the start of a line: `1.`, `1)`, `2=`, `3rd`, `#4`, or a bare `1` and a space.
_PLACE = re.compile(
    r"[#=]?(\d{1,3})(?:(\.(?!\d)|[):=,]|-(?!\d)|st\b|nd\b|rd\b|th\b)=?\s*|\s+)(?:- )?(?=\S)"
)
# `(1) Auk`, or `T2. Auk` for a tie.
_PLACE_SET_APART = re.compile(r"\((\d{1,3})\) |T-?(\d{1,3})[.):] ")
_MEDALS = {"🥇": 1, "🥈": 2, "🥉": 3}
# A digit typed as an emoji, as chat apps offer.
_KEYCAP = re.compile("([1-9])\ufe0f?\u20e3")
_TITLE = re.compile(
    r".*:|(?:(?:tonight.s|today.s|race|provisional|final|dagens|aftenens) )*"
    r"(?:results|resultat(?:er)?)(?: tonight| today| i aften| i dag)?",
    re.IGNORECASE,
)
_ENDS_TO_TRY = (-1, -1, -1, -1, 0, 0)  # the last four words of a line, then the first two
_REMARK = re.compile(r"\b([A-Z]{3}) (?:\(.*\)|[-–] \D.*)$")
_TIME = re.compile(r"\d+[:.]\d\d[\d:.,]*|(?:\d+[ht])?\d+m\d+s?")
# "Retired" is also a word in boats' names, so it is a code only where it stands apart from one.
_RETIRED_AS_A_CODE = re.compile(
    r"(?<=[-–,;:(] )(?i:retired)$|\((?i:retired)\)|^(?i:retired)(?= ?:)|"
    r"(?<=[^\d\s.)] )retired$|(?<=\d )retired$|(?<=[a-zæøå] )RETIRED$"
)


class _TypedLine(NamedTuple):
    """One boat's text, with the number of the line that it was typed on."""

    number: int
    text: str


def read_paste(text: str, label: str = "") -> Source:
    """Return the one race in a finishing order that an admin has typed, with `label` as its label.

    Raises `UserError`, naming the line, if the order is unclear or contradicts itself.
    """
    lines = _lines(text)
    start, numbered = _start_of_the_list(lines)
    after_medals = any(medal in text for medal in _MEDALS)  # the rest then go unnumbered
    skipped = [Skipped("rows", str(line.number)) for line in lines[:start]]
    results: dict[int, SourceResult] = {}  # by index into the lines
    place = 0
    next_place = 1
    any_place_typed = False
    for at, (number, line) in enumerate(lines[start:], start):
        found = _PLACE.match(line)
        typed_place = int(found[1]) if found and (numbered or found[2]) else 0
        rest = line[found.end() :] if found and typed_place else line.lstrip("= ")
        name, code, seconds = _name_code_and_time(rest, number)
        if not code and "retired" in name.casefold().split():
            skipped.append(note("name_or_code", "", name))
        if not allows_finish(code):
            results[at] = SourceResult(Entrant(name), code, None, seconds)
            continue
        tied = line.startswith("=") and place > 0
        if numbered and not typed_place and not tied and not code and not after_medals:
            raise UserError("row.no_result", row=number, boat=name)
        if 0 < typed_place < place:
            raise UserError("row.out_of_order", row=number)
        if not typed_place and code and len(lines) - start == 1:
            results[at] = SourceResult(Entrant(name), code, None, seconds)  # only a penalty
            continue
        any_place_typed |= bool(typed_place)
        place = typed_place or (place if tied else next_place)
        next_place = max(next_place, place) + 1
        results[at] = SourceResult(Entrant(name), code, place, seconds)
    _check([(lines[at].number, result) for at, result in results.items()])
    race = SourceRace(label, results=list(results.values()), numbered=any_place_typed)
    return Source([SourceSeries([race])] if results else [], skipped, typed=True)


def _lines(text: str) -> list[_TypedLine]:
    """Split a typed finishing order into one line for each boat, and one for each title.

    A code on a line of its own, such as `DNF:`, is given to each boat listed under it.
    """
    written = [_TypedLine(n, _plain(line)) for n, line in enumerate(text.splitlines(), 1)]
    written = [line for line in written if line.text]
    check_rows(len(written))
    lines = []
    heading = ""
    for number, line in written:
        if line.endswith(":") and _is_no_finish(code := _with_short_codes(line)[:-1].strip()):
            heading = code
        elif heading and not any(map(_is_a_code, line.split())):
            lines += [_TypedLine(number, part) for part in _boats_on(f"{heading}: {line}")]
        else:
            lines += [_TypedLine(number, part) for part in _boats_on(line)]
    if len(lines) == 1:
        lines = [_TypedLine(1, _with_short_codes(part)) for part in _whole_order(lines[0].text)]
    check_rows(len(lines))
    return lines


def _plain(line: str) -> str:
    """Return the line without bold marks or bullets, and with a medal or `(1)` written as `1.`."""
    line = tidy(re.sub(r"\*\*|__|`", "", _KEYCAP.sub(r"\1. ", line))).lstrip("•*-–> ")
    if line[:1] in _MEDALS:
        rest = line[1:].strip()
        return rest if _PLACE.match(rest) else f"{_MEDALS[line[0]]}. {rest}"
    if found := _PLACE_SET_APART.match(line):
        return f"{found[1] or found[2]}. {line[found.end() :]}"
    return line


def _whole_order(line: str) -> list[str]:
    """Split a race that is typed on one line into its boats, each with any time or code.

    It reads `Auk, Brant`, `Auk > Brant` and `1. Auk 2. Brant`.
    """
    parts = re.split(r", |; | > ", line)
    counted = re.split(r" (?=\d{1,3}(?:[.)]|st|nd|rd|th)? )", line)
    places = [int(found[1]) for part in counted if (found := _PLACE.match(part))]
    if len(parts) == 1 and places == list(range(1, len(counted) + 1)):
        parts = counted
    boats: list[str] = []
    for part in filter(None, map(str.strip, parts)):
        if boats and (_TIME.fullmatch(part) or part.upper() in cells.KNOWN_CODES):
            boats[-1] += f" {part}"
        else:
            boats.append(part)
    return boats


def _start_of_the_list(lines: Sequence[_TypedLine]) -> tuple[int, bool]:
    """Return how many lines at the top are titles, and whether the boats under them are numbered.

    "1 Casper" has a place only in a list that counts up from 1. "49 North" is a name.
    """
    places = [_PLACE.match(line.text) for line in lines]
    for at, found in enumerate(places[:3]):
        first = found and found[1] == "1" and not _names_a_race(lines[at])
        if found and found[2] and not first and not _names_a_race(lines[at]):
            break  # a boat with its place is no title
        if first and (at == 0 or any(places[at + 1 :])):
            return at, True
    has_title = lines and (_TITLE.fullmatch(lines[0].text) or _names_a_race(lines[0]))
    return int(bool(has_title)), False


def _names_a_race(line: _TypedLine) -> bool:
    """Return whether a line is a race's title: it has a date, or begins with a race's number.

    A number later in the line does not count, since a sail number may be `R 12`.
    """
    titled = read_title(line.text)
    return bool(titled.date or (titled.label and line.text.startswith(titled.label)))


def _boats_on(line: str) -> list[str]:
    """Split a typed line into one text for each boat on it.

    Most lines have one boat. `DNF: Anna, Bo` gives `Anna DNF` and `Bo DNF`, and the tie `Anna = Bo`
    gives `Anna` and `= Bo`.
    """
    line = _with_short_codes(line)
    found = re.fullmatch(r"(\w+)(:| [-–] | )(.+)", line)
    if found and _is_no_finish(found[1]) and (found[2] == ":" or found[1].isupper()):
        return [f"{name} {found[1].upper()}" for name in found[3].split(",") if name.strip()]
    first, *tied = re.split(r"(?<=[^\d.]) = ", line) if ", " not in line else [line]
    return [first, *(f"= {name}" for name in tied)]


def _is_no_finish(word: str) -> bool:
    """Return whether the word is a code for not finishing, such as DNF or DSQ, in any case."""
    return word.upper() in cells.NO_FINISH_CODES


def _with_short_codes(line: str) -> str:
    """Return the line with spelled-out codes shortened, such as `did not finish` to DNF.

    `Retired` is left alone where it may be a part of the boat's name.
    """

    def short(found: re.Match[str]) -> str:
        """Return the code for the matched words, or the word itself if it is `retired`."""
        return found[0] if found[0].casefold() == "retired" else cells.read_code(found[0])

    return cells.SPELLED_OUT.sub(short, _RETIRED_AS_A_CODE.sub("RET", line))


def _name_code_and_time(line: str, number: int) -> tuple[str, str, float | None]:
    """Return the boat's name, its code and its time in seconds, from one typed line.

    The code and the time may stand at either end, or be missing. `number` is the line's number, for
    the `UserError` that is raised if there is no name or the time is unreadable.
    """
    remark = _REMARK.search(line)
    if remark and remark.start() and _is_no_finish(remark[1]):  # as in `Viggo DSQ (rule 10)`
        line = line[: remark.end(1)]
    parts = line.replace(";", " ").split()
    code = ""
    seconds = None
    for end in _ENDS_TO_TRY:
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
    """Return whether a typed word is a scoring code. A two-letter code must be in capitals.

    `Ap` and `Retired` may be parts of a name.
    """
    if word.casefold() == "retired" or (len(word) < 3 and not word.isupper()):
        return False
    return cells.read_code(word) in cells.KNOWN_CODES


def _check(results: Sequence[tuple[int, SourceResult]]) -> None:
    """Raise `UserError` if a boat is listed twice, or if the times disagree with the typed order.

    Each result comes with the number of its line.
    """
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
