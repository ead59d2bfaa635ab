"""The one reading of codes, places and times."""

import re
from functools import lru_cache

from model.results import PENALTY_CODES

NOT_COUNTED = "NF"  # for a row that a file marks as no finish without saying why
NO_FINISH_CODES = frozenset(
    {"DNC", "DNS", "DNF", "RET", "RAF", "RTD", "NSC", "OCS", "UFD", "BFD", "DSQ", "DNE", "DGM"}
    | {"TLE", "RDG", "OOD", "AP", "RC", NOT_COUNTED}
)
KNOWN_CODES = NO_FINISH_CODES | PENALTY_CODES
_CODE_WORDS = {
    "did not finish": "DNF",
    "ikke fuldført": "DNF",
    "did not start": "DNS",
    "ikke startet": "DNS",
    "retired": "RET",
    "udgået": "RET",
    "udgik": "RET",
    "disqualified": "DSQ",
    "diskvalificeret": "DSQ",
}
_SPELLED_OUT = re.compile(rf"\b(?:{'|'.join(_CODE_WORDS)})\b", re.IGNORECASE)
_FINISH_WORDS = frozenset({"FIN", "FINISHED", "OK", "FULDFØRT", "GENNEMFØRT"})
_EMPTY = frozenset(
    {"", "-", "--", "---", "–", "—", ".", "na", "n/a", "#n/a", "nan", "null", "none", "\\n"}
)

_WORD = re.compile(r"[^\W\d_]+(?: [^\W\d_]+)*")
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th|\.? ?plads)\b|^t(?=\d)", re.IGNORECASE)
_CODE_WITH_DETAIL = re.compile(rf"{_WORD.pattern}(?:_?\d+(?:[.,]\d+)?%?)?")
_MARK = re.compile(r"[\s(\[=#/*−-]*(\d{1,9}(?:[.,]\d+)?)?[\s)\]=/*.]*")
_FRACTION = r"(\d+(?:[.,]\d+)?)"
_CLOCK = re.compile(r"(?:(\d+) ?(?:days?,?|d|:) ?)??(?:(\d+)[:.])?(\d+)[:.]([0-5]\d(?:[.,]\d+)?)")
_UNITS = re.compile(
    r"(?:pt)?(?:(\d+) ?d ?)?(?:(\d+) ?[ht] ?)?(?:(\d+) ?m(?:in)? ?)?"
    rf"(?:{_FRACTION} ?s(?:e[ck])?\.?)?"
)
_GROUPED = re.compile(r"\d{1,3}([ .,'’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,](\d+))?")
_FORMATTED = re.compile(r"([1-9]\d{0,2}(?:[ .,]\d{3})+|[1-9]\d*)(?:[.,]00?)?")
THOUSANDS = re.compile(r"[1-9]\d?[.,]\d{3}")  # 6.345 is 6345 seconds: no race takes six


def is_empty(text: str) -> bool:
    return text.casefold() in _EMPTY


@lru_cache(maxsize=4096)
def read_code(text: str) -> str:
    """`(dsq)` is DSQ and `RDGa` is RDG. A plain finish has no code; unknown words are kept."""
    if is_empty(text):
        return ""
    found = _WORD.search(with_short_codes(text).replace(".", ""))
    code = (found[0] if found else text).upper()[:20].strip()
    if code.startswith("RDG"):
        return "RDG"
    known = [word for word in code.split() if word in KNOWN_CODES]
    return "" if code in _FINISH_WORDS else strongest(*known) or code


def with_short_codes(text: str) -> str:
    """`Anna did not finish` as `Anna DNF`."""
    return _SPELLED_OUT.sub(lambda found: _CODE_WORDS.get(found[0].casefold(), found[0]), text)


def strongest(*codes: str) -> str:
    """Of a row's codes, one that rules out a finish comes before a penalty."""
    stated = [code for code in codes if code]
    return min(
        stated, key=lambda code: (code in PENALTY_CODES, code not in KNOWN_CODES), default=""
    )


@lru_cache(maxsize=4096)
def read_mark(text: str) -> tuple[float | None, str]:
    """A place or points with its code: `3rd`, `2=`, `(4)`, `-4`, `12.0 DNC`, `3/SCP_20%`."""
    if is_empty(text):
        return None, ""
    text = _ORDINAL.sub("", text)
    code = read_code(text) if _WORD.search(text) else ""
    number = _MARK.fullmatch(_CODE_WITH_DETAIL.sub("", text))
    if text.startswith("#") and code:  # a spreadsheet's error, such as #VALUE!
        raise ValueError(text)
    if not number and code not in KNOWN_CODES:
        raise ValueError(text)
    return (_decimal(number[1]) if number and number[1] else None), code


def read_time(text: str, in_seconds: bool = False) -> tuple[float | None, str]:
    """Seconds and any code. `44.55` is minutes and seconds unless the column holds seconds."""
    if is_empty(text):
        return None, ""
    code, seconds = "", _seconds(text.casefold(), in_seconds)
    if (
        seconds is None
        and not text.startswith("#")
        and (word := _WORD.search(text))
        and len(word[0]) > 1
    ):
        code = read_code(text)
        rest = _CODE_WITH_DETAIL.sub("", text).strip(" ()[]/*.")
        if not rest and code != "INF":
            seconds = 0.0
        elif code in KNOWN_CODES:  # any other word beside a time makes the time doubtful
            seconds = _seconds(rest, in_seconds)
    if seconds is None or seconds > 1e8:
        raise ValueError(text)
    return round(seconds, 6) or None, code


def _seconds(text: str, in_seconds: bool) -> float | None:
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
    return float(text.replace(",", "."))


@lru_cache(maxsize=4096)
def without_number_format(text: str) -> str:
    """A sail or race number that a spreadsheet has written as `1,242` or `1242.0`."""
    number = _FORMATTED.fullmatch(text)
    return re.sub(r"\D", "", number[1]) if number else text


def read_flag(text: str) -> bool | None:
    """Yes, no or unstated."""
    word = text.casefold()
    if word in {"true", "t", "yes", "y", "x", "1", "1.0", "sand", "ja", "j"}:
        return True
    if word in {"false", "f", "no", "n", "0", "0.0", "falsk", "nej"}:
        return False
    if is_empty(word):
        return None
    raise ValueError(text)


def read_year(text: str) -> int | None:
    if is_empty(text):
        return None
    if year := re.fullmatch(r"([12])[ ,.]?([09]\d\d)(?:[.,]0+)?", text):
        return int(year[1] + year[2])
    raise ValueError(text)


_FORMULA = re.compile(r"'*[=+@-]")


def as_spreadsheet_text(text: str) -> str:
    """Keep a spreadsheet from running text as a formula. `from_spreadsheet_text` reverses it."""
    return f"'{text}" if _FORMULA.match(text) else text


@lru_cache(maxsize=4096)
def from_spreadsheet_text(text: str) -> str:
    if text.startswith('="') and text.endswith('"'):
        return text[2:-1]
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
