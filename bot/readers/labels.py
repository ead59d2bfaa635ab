"""What a race is called: its number, and the date that may stand beside it."""

import re
from functools import lru_cache

from bot.race_labels import race_number
from bot.readers.dates import heads_a_day, looks_like_date

# The day's first or second race: `18/07/24-2`, `May 11-1`, `11/5b`.
_OF_THE_DAY = re.compile(
    r"(\d+[/.]\d+(?:[/.]\d+)?|\d+-\w+-\d+|.*[^\W\d_].*? \d+|.*\d.* [^\W\d_]+|.*\d(?:st|nd|rd|th))"
    r"(?: ?[-_] ?(\d\d?)|(?<=\d)([a-dA-D]))"
)
_NOTE_WITH_A_NUMBER = re.compile(r"\((?=[^()]*\d)[^() ]+ [^()]+\)")  # `(12 boats)`
# After `13 May`, such a number would pass for the year.
_QUANTITY = re.compile(
    r"(?<=\s)\d\d(?:-\d\d)? (?:kn|kts?|knots|knob|m/s|mph|nm|sm|boats|yachts|dinghies|sailors|"
    r"helms|competitors|starters|finishers|entries|både|joller|sejlere|deltagere|startende|"
    r"startede|tilmeldte|fuldførte)\b",
    re.IGNORECASE,
)
# A race's number that follows its date: `13 May Race 2`, or `13 May (2)`.
_AFTER_A_DATE = re.compile(r"(?:r|race|sejlads|løb) ?#?\d+\b|(?<=^\()\d(?=\))", re.IGNORECASE)


@lru_cache(maxsize=4096)
def split_label(text: str) -> tuple[str, str]:
    """Split a race's name, such as `R1 18/07`, into its label and its date. Either may be empty.

    Remarks after the date, such as `(12 boats)`, are dropped.
    """
    if (note := _NOTE_WITH_A_NUMBER.search(text[:200])) and not _AFTER_A_DATE.search(note[0]):
        without = _split_at_date(text.replace(note[0], " "))
        if without[1]:
            return without
    return _split_at_date(text)


def _split_at_date(text: str) -> tuple[str, str]:
    """Return a race's label and the first date in the text, or the whole text and "" if undated.

    The label is what stands before the date, or else a race number that follows it.
    """
    parts = _QUANTITY.sub("", text[:200]).split()[:16]
    for start in range(len(parts)):
        label = " ".join(parts[:start]).rstrip(" ,:-–")
        if label and parts[start].isdecimal() and race_number(f"{label} 1"):
            continue  # the number in `Race 3 May 11` is the race's
        for end in range(min(len(parts), start + 6), start, -1):
            date, number = date_and_number(" ".join(parts[start:end]).strip("(),"))
            if date[:1].isalnum() and looks_like_date(date):
                after = _AFTER_A_DATE.search(" ".join(parts[end:]))
                return label or number or (after[0] if after else ""), date
    return text, ""


def split_heading(heading: str) -> tuple[str, str]:
    """Split the heading of a race's column into its label and its date. Either may be empty.

    Unlike `split_label`, it takes a spreadsheet's day number, such as `46155`, as a date.
    """
    label, date = split_label(heading)
    before, _, last = heading.rpartition(" ")
    if not date and heads_a_day(last) and (not before or race_number(before) is not None):
        return before, last
    return label, date


def date_and_number(text: str) -> tuple[str, str]:
    """Split `18/07/24-2` into the date and which of that day's races it is, here `2`.

    Any other text is returned whole, with "" for the number.
    """
    found = _OF_THE_DAY.fullmatch(text[:80])
    if found and looks_like_date(found[1]) and not re.fullmatch(r"\d+ \w+-\d\d", text):
        return found[1], found[2] or found[3]
    return text, ""
