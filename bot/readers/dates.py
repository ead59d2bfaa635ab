"""Reading dates and times of day. Day-first or month-first is decided for a whole file."""

import datetime as dt
import re
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import product
from typing import Literal, NamedTuple

from babel.dates import get_day_names, get_month_names

from bot.languages import DateOrder, languages
from bot.names import folded, tidy, words
from bot.text import UserError

ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")

_WIDTHS: tuple[Literal["wide", "abbreviated"], ...] = ("wide", "abbreviated")
_CONTEXTS: tuple[Literal["format", "stand-alone"], ...] = ("format", "stand-alone")
_CLOCK = re.compile(
    r"(?:^|\s|(?<=\d)t)(\d\d?)[:.](\d\d)(?:[:.](\d\d))?(?![\d/.]\d)(?: ?([ap])m\b)?", re.IGNORECASE
)
_NAVAL_TIME = re.compile(r"\b(\d\d)(\d\d) ?(?:hrs|hours|h)\b", re.IGNORECASE)  # `1900hrs`
_TIME_OF_DAY = re.compile(
    r"(?:\s(?:at|kl\.?)\s*\d.*|(?:(?<=\d)t|\s)\d\d?:\d\d.*|(?<=\d{4})\s\d\d?\.\d\d(?:\.\d\d)?|"
    r"\s\d{4} ?(?:hrs|hours|h)\b.*)$",
    re.IGNORECASE,
)
_NUMERIC = re.compile(r"\d{1,4}\s?[/.-]\s?\d{1,2}\s?[/.-]\s?\d{1,4}|\d\d?/\d\d?")
# A date that has lost its format is the spreadsheet's count of days: 30000 to 49999 are the years
# 1982 to 2036.
_DAY_NUMBER = re.compile(r"[34]\d{4}(?:[.,]\d+)?")
_SPREADSHEET_EPOCH = dt.date(1899, 12, 30)


class Day(NamedTuple):
    """A date that may lack its year."""

    year: int | None
    month: int
    day: int


@cache
def _calendar_words() -> tuple[dict[str, int], set[str]]:
    """Return the months' numbers by name, and the words to ignore in a date, such as weekdays.

    Both cover every language that the bot speaks.
    """
    months = {"sept": 9}
    filler = {"st", "nd", "rd", "th", "of", "d", "den", "de", "tues", "thur", "thurs"}
    for language, width, context in product(languages().values(), _WIDTHS, _CONTEXTS):
        names = get_month_names(width, context, language.locale)
        months.update({folded(name): number for number, name in names.items()})
        for name in get_day_names(width, context, language.locale).values():
            filler.update(words(name))
    return months, filler - months.keys()


@lru_cache(maxsize=16384)
def readings(text: str) -> dict[DateOrder, Day]:
    """Return the day that the text means under each date order in which it is a valid date.

    `6/5/2026` is 6 May day-first and 5 June month-first. `13 May` is the same day under every
    order. A text that is not a date gives an empty dict.
    """
    months, filler = _calendar_words()
    bare = _TIME_OF_DAY.sub("", text[:80]).strip()
    if _DAY_NUMBER.fullmatch(bare):
        day = _SPREADSHEET_EPOCH + dt.timedelta(days=int(bare[:5]))
        return dict.fromkeys(ORDERS, Day(day.year, day.month, day.day))
    bare = re.sub(r"^((?:19|20)\d\d)(\d\d)(\d\d)$", r"\1-\2-\3", bare)
    tokens = [token for token in re.findall(r"\d+|[a-z]+", folded(bare)) if token not in filler]
    numbers = [token for token in tokens if token.isdecimal()]
    names = [token for token in tokens if not token.isdecimal()]
    found: dict[DateOrder, Day | None] = {}
    if len(names) == 1 and names[0] in months and len(numbers) in (1, 2):
        day_number, *year = numbers[::-1] if len(numbers[0]) == 4 else numbers
        found = dict.fromkeys(ORDERS, _day(str(months[names[0]]), day_number, *year))
    elif not names and len(numbers) in (2, 3) and re.search(r"\d ?[/.-] ?\d|\d \d+ \d{4}", bare):
        first, second, *year = numbers
        if len(first) == 4:
            found = dict.fromkeys(ORDERS, _day(second, year[0], first) if year else None)
        else:
            found["dmy"] = _day(second, first, *year)
            if "." not in bare:  # nobody puts the month first with dots
                found["mdy"] = _day(first, second, *year)
            if year and len(first) == len(year[0]) == 2:
                found["ymd"] = _day(second, year[0], first)
    return {order: day for order, day in found.items() if day}


def _day(month: str, day: str, year: str = "") -> Day | None:
    """Return the day that these digits make, or None if there is none. The year may be blank."""
    if len(year) not in (0, 2, 4) or len(month) > 2 or len(day) > 2:
        return None
    full = int(year) if year else None
    if full is not None and len(year) == 2:
        full += 2000 if full < 70 else 1900  # as spreadsheets read a two-digit year
    try:
        # 2000 is a leap year, so 29 February is allowed when the year is not given.
        checked = dt.date(2000 if full is None else full, int(month), int(day))
    except ValueError:
        return None
    return Day(full, checked.month, checked.day) if checked.year >= 1900 else None


def looks_like_date(text: str) -> bool:
    """Return whether the text is a date, even a mistyped one like `22/0/24`. A number is not."""
    if re.fullmatch(r"\d+(?:[.,]\d)?", text):
        return False
    return bool(readings(text) or _NUMERIC.fullmatch(text))


def heads_a_day(heading: str) -> bool:
    """Return whether a column's heading is a date, or a spreadsheet's day number like `46155`."""
    return looks_like_date(heading) or _DAY_NUMBER.fullmatch(heading) is not None


def time_of_day(text: str) -> dt.time | None:
    """Return the time of day in a text, such as `19:15`, `19.15.00` or `7:15 pm`, or None.

    Midnight gives None too, since programs write it when they have no time.
    """
    found = _CLOCK.search(_NAVAL_TIME.sub(r"\1:\2", text))
    if not found:
        return None
    hour, minute, second = (int(part or 0) for part in found.groups()[:3])
    if found[4]:
        hour = hour % 12 + (12 if found[4].casefold() == "p" else 0)
    if hour > 23 or minute > 59 or second > 59 or hour == minute == second == 0:
        return None
    return dt.time(hour, minute, second)


def split_time(text: str) -> tuple[str, dt.time | None]:
    """Split `13/05 at 19:15:00` into the text before the time of day, and that time or None."""
    found = _TIME_OF_DAY.search(text[:300])
    if not found:
        return text, None
    return text[: found.start()].strip(), time_of_day(found[0].lstrip("Tt"))


def full_date(text: str) -> dt.date | None:
    """Return the date in the text, or None if it has no year or can be read in two ways."""
    days = {day for order, day in readings(text).items() if order != "ymd"}
    if len(days) != 1:
        return None
    year, month, day = days.pop()
    return dt.date(year, month, day) if year else None


def possible_orders(texts: Iterable[str]) -> list[DateOrder]:
    """Return the date orders (day, month or year first) in which all these dates can be read.

    Orders that give the same days are returned once, so more than one order means that the dates
    are ambiguous. Texts that are not dates are ignored. The list is empty if no order fits all.
    """
    read = [found for text in dict.fromkeys(texts) if (found := readings(text))]
    meanings = {
        order: [found[order] for found in read]
        for order in ORDERS
        if all(order in found for found in read)
    }
    years = {order: len({day.year for day in days}) for order, days in meanings.items()}
    if "ymd" in years and any(years[other] <= years["ymd"] for other in years if other != "ymd"):
        # `26-05-06, 26-05-13` is year-first, as day-first would spread it over more years.
        # `06-05-26, 13-05-26` is not.
        del meanings["ymd"]
    distinct: dict[tuple[Day, ...], DateOrder] = {}
    for order, days in meanings.items():
        distinct.setdefault(tuple(days), order)
    return list(distinct.values())


def typed_date(text: str, year: int, order: DateOrder | None = None) -> dt.date:
    """Return the date that a user typed in a command, or raise `UserError` if it is unclear.

    `year` is used if the text has none. `order` says whether the user's language puts the day or
    the month first.
    """
    found = readings(tidy(text))
    orders = [order] if order in found else possible_orders([tidy(text)])
    if not found:
        raise UserError("date.unreadable", value=text[:40])
    if len(orders) > 1:
        raise UserError("date.ambiguous", value=text[:40])
    day = found[orders[0]]
    try:
        return dt.date(day.year or year, day.month, day.day)
    except ValueError:
        raise UserError("date.unreadable", value=text[:40]) from None
