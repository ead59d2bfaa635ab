"""Reading one cell: a code, place, score, time, flag or season."""

import datetime as dt
import re
from functools import lru_cache
from typing import NamedTuple, Self
from unicodedata import numeric

from bot.readers.source import Season
from model.finishing import PENALTY_CODES

NOT_COUNTED = "NF"  # for a row that a file marks as no finish without saying why
NO_FINISH_CODES = frozenset(
    {"DNC", "DNS", "DNF", "RET", "RAF", "RTD", "NSC", "OCS", "UFD", "BFD", "DSQ", "DNE", "DGM"}
    | {"TLE", "RDG", "OOD", "AP", "RC", NOT_COUNTED}
)
KNOWN_CODES = NO_FINISH_CODES | PENALTY_CODES
ROUNDING = 0.06  # by which a total may miss the sum of its points
_CODE_WORDS = {
    "did not finish": "DNF",
    "ikke fuldført": "DNF",
    "did not start": "DNS",
    "ikke startet": "DNS",
    "retired": "RET",
    "withdrawn": "RET",
    "did not compete": "DNC",
    "did not come": "DNC",
    "udgået": "RET",
    "udgik": "RET",
    "disqualified": "DSQ",
    "diskvalificeret": "DSQ",
}
SPELLED_OUT = re.compile(rf"\b(?:{'|'.join(_CODE_WORDS)})\b", re.IGNORECASE)
_FINISH_WORDS = frozenset({"FIN", "FINISHED", "OK", "FULDFØRT", "GENNEMFØRT"})
# What people type, and what spreadsheets and databases write, for a cell with no value.
_EMPTY = frozenset(
    {"", "-", "--", "---", "–", "—", ".", "na", "n/a", "#n/a", "nan", "null", "none", "\\n"}
)

_CALLED_OFF = re.compile(r"aband\w*|ab[dn]|canc\w*|cxl|aflyst|opgivet|no race|no wind", re.I)
_TO_COME = re.compile(r"sched\w*|tb[acd]|postponed|pending|planlagt|udsat", re.IGNORECASE)
_DISCARD_WORD = re.compile(
    r"\b(?:discard(?:ed)?|disc|drop(?:ped)?|throw ?out|excl(?:uded)?|fratr\w*|str[øy]get)\b\.?",
    re.IGNORECASE,
)
_TIE_WORD = re.compile(r"(?<![a-z])(?:tied?|delt|eq|dead heat)\b|(?<=\d) ?t\b", re.IGNORECASE)
# The ways to mark a discard: `(4)`, `[4]`, `-4`, `4*`, `*4`, `(12) DNC` and `DNC (12))`.
_DISCARD_SIGN = re.compile(r"[(\[].*[)\]]|[-−]\d.*|.*\*|\*.*|\([\d.,]+\).*|\D+\d[\d.,]*\)\)")
# The place in `4.0 (1st)`.
_PLACE_BESIDE = re.compile(r"\(?\b(\d{1,4})(?:st|nd|rd|th)\b\)?", re.IGNORECASE)
# A sign where a code would stand, as in `13 -`, which marks a boat that did not finish.
_SIGN_FOR_CODE = re.compile(r"(?<=\d) [-–—?+#]+(?=[)\]]?$)")
# A scoring penalty with no code, as in `3 20%`.
_PERCENT_PENALTY = re.compile(r"(?<=\d) \d\d?%")
_FOOTNOTE = re.compile(r"(?<=[\d)]) ?[†‡⁰¹²³⁴⁵⁶⁷⁸⁹]+$")
# The size of a penalty, as in Sail Scoring's `4.0 SCP(20%)` and `6.0 DPI(2pts)`.
_SIZE_OF_PENALTY = re.compile(r"(?<=[^\W\d]) ?\([\d.]+ ?(?:%|pts?)\)")
# A score that is a percentage, as in `87.5%`.
_PER_CENT = re.compile(r"^([(\[-]?[\d.,]+) ?%")
# The old low-point system gives the winner `¾`.
_QUARTERS = re.compile(r"(\d*) ?([¼½¾])")
_SEASON = re.compile(r"([12])[ ,.]?([09]\d\d)(?:[.,]0+| ?[/–-] ?(\d\d|\d{4}))?")
_WORD = re.compile(r"[^\W\d_]+(?: [^\W\d_]+)*")
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th|\.? ?plads)\b|^t(?=\d)", re.IGNORECASE)
# A code with HalSail's figure after it, as in `RDG_5` and `SCP_20%`.
_CODE_WITH_DETAIL = re.compile(rf"{_WORD.pattern}(?:_?\d+(?:[.,]\d+)?%?)?")
_MARK = re.compile(r"[\s(\[=#/*−-]*(\d{1,9}(?:[.,]\d+)?)?[\s()\[\]=/*.]*")
_FRACTION = r"(\d+(?:[.,]\d+)?)"
# `1:22:45`, `0.44.55` or `44:55`, with days in front for an offshore race.
_CLOCK = re.compile(
    r"(?:(\d+) ?(?:days?,?|d|:| (?=\d+:\d+:)) ?)??(?:(\d+)[:.])?(\d+)[:.]([0-5]\d(?:[.,]\d+)?)"
)
# `1h 22m 45s`, the Danish `1t 22min 45sek`, or ISO's `PT1H22M45S`.
_UNITS = re.compile(
    r"(?:pt)?(?:(\d+) ?d ?)?(?:(\d+) ?[ht] ?)?(?:(\d+) ?m(?:in)? ?)?"
    rf"(?:{_FRACTION} ?s(?:e[ck])?\.?)?"
)
# Seconds with a thousands separator, as in `3,725.5`.
_GROUPED = re.compile(r"\d{1,3}([ .,'’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,](\d+))?")
_FORMATTED = re.compile(r"([1-9]\d{0,2}(?:[ .,]\d{3})+|[1-9]\d*)(?:[.,]00?)?")
_FORMULA = re.compile(r"'*[=+@-]")
THOUSANDS = re.compile(r"[1-9]\d?[.,]\d{3}")  # 6.345 is 6345 seconds: no race takes six


class Typed(str):
    """The text of a spreadsheet cell that holds a number or a duration, with that value attached.

    The value says what the text alone might not, such as whether `0.5` is a time of day.
    """

    value: float | dt.timedelta

    @classmethod
    def of(cls, value: float | dt.timedelta, text: str) -> Self:
        """Return a cell that reads as `text` and carries `value`."""
        cell = cls(text)
        cell.value = value
        return cell


class ScoreCell(NamedTuple):
    """What one boat's cell for one race says: its points, its code and whether it is discarded."""

    points: float | None = None
    code: str = ""
    discarded: bool = False
    place: int | None = None  # where it stands beside the points, as in `4.0 (1st)`


def is_called_off(text: str) -> bool:
    """Return whether a cell says that the race was abandoned or cancelled."""
    return bool(_CALLED_OFF.fullmatch(text.strip("().")))


def is_to_come(text: str) -> bool:
    """Return whether a cell says that the race is still to be sailed, as `TBA` does."""
    return bool(_TO_COME.fullmatch(text.strip("().")))


def is_empty(text: str) -> bool:
    """Return whether a cell is blank, or holds only a filler such as `-` or `N/A`."""
    return text.casefold() in _EMPTY


@lru_cache(maxsize=4096)
def read_code(text: str) -> str:
    """Return the scoring code in a cell: DSQ for `(dsq)`, RDG for `RDGa`, and "" for a finish.

    An unknown word is returned in capitals, so that the preview can name it.
    """
    text = _TIE_WORD.sub("", _DISCARD_WORD.sub("", text)).strip()
    if is_empty(text):
        return ""
    found = _WORD.search(with_short_codes(text).replace(".", ""))
    code = (found[0] if found else text).upper()[:20].strip()
    if code.startswith("RDG"):
        return "RDG"
    known = [word for word in code.split() if word in KNOWN_CODES]
    return "" if code in _FINISH_WORDS else strongest(*known) or code


def with_short_codes(text: str) -> str:
    """Return the text with spelled-out codes shortened: `Anna did not finish` as `Anna DNF`."""
    return SPELLED_OUT.sub(lambda found: _CODE_WORDS.get(found[0].casefold(), found[0]), text)


def strongest(*codes: str) -> str:
    """Return the code that counts when a boat has several, or "" if all are empty.

    A code that rules out a finish, such as DSQ, comes before a penalty, such as SCP.
    """
    given = [code for code in codes if code]
    return min(given, key=lambda code: (code in PENALTY_CODES, code not in KNOWN_CODES), default="")


@lru_cache(maxsize=4096)
def read_mark(text: str) -> tuple[float | None, str]:
    """Return the number and the code in a cell of places or points. Either may be missing.

    It reads `3rd`, `2=`, `(4)`, `-4`, `12.0 DNC` and `3/SCP_20%`. The number is never negative,
    since a minus sign marks a discard. Raises `ValueError` if the cell cannot be read.
    """
    if is_empty(text):
        return None, ""
    text = _PER_CENT.sub(r"\1", _FOOTNOTE.sub("", _SIZE_OF_PENALTY.sub("", text)))
    text = _QUARTERS.sub(lambda found: str(int(found[1] or 0) + numeric(found[2])), text)
    text = _ORDINAL.sub("", _TIE_WORD.sub("", _DISCARD_WORD.sub("", text)))
    text = _PERCENT_PENALTY.sub(" SCP", _SIGN_FOR_CODE.sub(f" {NOT_COUNTED}", text))
    code = read_code(text) if _WORD.search(text) else ""
    number = _MARK.fullmatch(_CODE_WITH_DETAIL.sub("", text))
    if (text.startswith("#") and code) or code in ("INF", "INFINITY"):  # a failed formula
        raise ValueError(text)
    if not number and code not in KNOWN_CODES:
        raise ValueError(text)
    return (_decimal(number[1]) if number and number[1] else None), code


@lru_cache(maxsize=4096)
def read_score(text: str) -> ScoreCell:
    """Return the points in a cell, with any code, discard mark or place that stands beside them.

    It reads `(12.0 DNC)`, `2.0 Discard` and `4.0 (1st)`. Raises `ValueError` if the cell cannot be
    read.
    """
    place = None
    beside = _PLACE_BESIDE.search(text)
    if beside and re.search(r"\d", rest := text.replace(beside[0], "", 1).strip(" /")):
        place = int(beside[1])
        text = rest
    points, code = read_mark(text)
    marked = _DISCARD_SIGN.fullmatch(text) or _DISCARD_WORD.search(text)
    return ScoreCell(points, code, bool(marked) and (points is not None or bool(code)), place)


def score_in(text: str) -> ScoreCell:
    """Return the score in a cell, as `read_score` does, or an empty score if it is unreadable."""
    try:
        return read_score(text)
    except ValueError:
        return ScoreCell()


def read_time(text: str, in_seconds: bool = False) -> tuple[float | None, str]:
    """Return the seconds and the code in a cell of race times. Either may be missing.

    `44.55` is minutes and seconds, unless `in_seconds` says that the column holds seconds. A time
    of zero is no time. Raises `ValueError` if the cell cannot be read.
    """
    if isinstance(text, Typed) and (known := _typed_seconds(text, in_seconds)):
        return known, ""
    if is_empty(text):
        return None, ""
    code = ""
    seconds = _seconds(text.casefold(), in_seconds)
    if seconds is None and _holds_a_word(text):
        code = read_code(text)
        rest = _CODE_WITH_DETAIL.sub("", text).strip(" ()[]/*.")
        if not rest and code != "INF":
            seconds = 0.0
        elif code in KNOWN_CODES:  # any other word beside a time makes the time doubtful
            seconds = _seconds(rest, in_seconds)
    if seconds is None or seconds > 1e8:  # three years: some other number is in this column
        raise ValueError(text)
    return round(seconds, 6) or None, code


def _holds_a_word(text: str) -> bool:
    """Return whether a cell has a word that could be a code. A formula's `#VALUE!` is not one."""
    word = _WORD.search(text)
    return word is not None and len(word[0]) > 1 and not text.startswith("#")


def _typed_seconds(cell: Typed, in_seconds: bool) -> float | None:
    """Return the seconds in a spreadsheet's duration or number, or None to go by its text instead.

    A number such as 44.55 gives None, since it may have been typed for minutes and seconds.
    """
    if isinstance(cell.value, dt.timedelta):
        return max(round(cell.value.total_seconds(), 3), 0)
    if 0 < cell.value < 1 and not in_seconds:
        return round(cell.value * 86400, 2)  # a time that has lost its format
    if 0 < cell.value < 1e8 and (in_seconds or cell.value != round(cell.value, 2)):
        return round(cell.value, 6)
    return None


def _seconds(text: str, in_seconds: bool) -> float | None:
    """Return the seconds in a time of any spelling, or None if the text is not a time.

    `in_seconds` says that the column holds seconds, so that `44.55` is not minutes and seconds.
    """
    if text.endswith("am"):  # a spreadsheet that shows a duration as a time of day
        text = re.sub(r"^12(?=:)", "0", text[:-2].strip())
    if THOUSANDS.fullmatch(text):
        return float(text[:-4] + text[-3:])
    if re.fullmatch(r"0[.,]\d{4,}", text) and not in_seconds:
        return round(_decimal(text) * 86400, 2)  # a spreadsheet's time without its format
    minutes_and_seconds = not in_seconds and re.fullmatch(r"\d\d?\.[0-5]\d", text)
    if re.fullmatch(_FRACTION + r"(?:e\+?\d\d?)?", text) and not minutes_and_seconds:
        return _decimal(text)
    if grouped := _GROUPED.fullmatch(text):
        whole = text[: grouped.start(2) - 1] if grouped[2] else text
        return float(f"{whole.replace(grouped[1], '')}.{grouped[2] or 0}")
    if short := re.fullmatch(r"(\d+):([0-5]\d[.,]\d+)", text):
        return int(short[1]) * 60 + _decimal(short[2])
    parts = _CLOCK.fullmatch(text) or _UNITS.fullmatch(text)
    if not parts or not any(parts.groups()) or (parts[2] and int(parts[3] or 0) > 59):
        return None
    return sum(
        _decimal(part or "0") * unit
        for part, unit in zip(parts.groups(), (86400, 3600, 60, 1), strict=True)
    )


def _decimal(text: str) -> float:
    """Return the number in a text that has a decimal point or a decimal comma."""
    return float(text.replace(",", "."))


@lru_cache(maxsize=4096)
def without_number_format(text: str) -> str:
    """Return a sail or race number as plain digits, if a spreadsheet made it `1,242` or `1242.0`.

    Any other text is returned as it is.
    """
    number = _FORMATTED.fullmatch(text)
    return re.sub(r"\D", "", number[1]) if number else text


def read_flag(text: str) -> bool | None:
    """Return True for a yes or a tick, False for a no, None for a blank, or raise ValueError."""
    word = text.casefold()
    if word in {"true", "t", "yes", "y", "x", "✓", "✔", "1", "1.0", "sand", "ja", "j"}:
        return True
    if word in {"false", "f", "no", "n", "0", "0.0", "falsk", "nej"}:
        return False
    if is_empty(word):
        return None
    raise ValueError(text)


def read_season(text: str) -> Season | None:
    """Return the season in a cell: `2025`, or `2025/26` for one that runs through New Year.

    A blank gives None, and anything else raises `ValueError`.
    """
    if is_empty(text):
        return None
    found = _SEASON.fullmatch(text)
    if not found:
        raise ValueError(text)
    year = int(found[1] + found[2])
    if found[3] and not str(year + 1).endswith(found[3]):
        raise ValueError(text)
    return Season(year, through_new_year=bool(found[3]))


def as_spreadsheet_text(text: str) -> str:
    """Return the text with an apostrophe in front, if a spreadsheet would run it as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def from_spreadsheet_text(text: str) -> str:
    """Return a cell's text without the `'` or `="..."` that made a spreadsheet treat it as text."""
    if text.startswith('="') and text.endswith('"'):
        return text[2:-1]
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
