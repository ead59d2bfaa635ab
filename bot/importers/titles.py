"""What the titles above a table say: its series, fleet, race and season, and when it was made."""

import datetime as dt
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bot.importers.dates import full_date, looks_like_date, split_time, time_of_day
from bot.importers.labels import date_and_number, split_label
from bot.importers.source import Season
from bot.names import MAX_NAME_LENGTH, is_placeholder
from bot.race_labels import race_number

FLEET_WORD = re.compile(r"\b(?:fleet|division|class|klasse)\b|bane\b", re.IGNORECASE)
SERIES_WORD = re.compile(r"series?\b|\b(?:league|trophy|cup|pokal)\b", re.IGNORECASE)
_STAMP = re.compile(
    r"as of|as at|export|generated|printed|published|updated|created|queried|opdateret|udskrevet",
    re.IGNORECASE,
)
BOILERPLATE = re.compile(
    rf"(?:{_STAMP.pattern}).*\d|sailed:|discards?:|entries:|^sep=", re.IGNORECASE
)
_UNFILLED = re.compile(
    r"(?:venue|event|series|club|regatta)(?: (?:name|title))?|overall(?: results)?|"
    r"(?:provisional |final |sailing |race |series )?results|untitled.*|"
    r"(?:enter|your) .* here|sailwave.*",
    re.IGNORECASE,
)
_LABELS = {
    "fleet": ("class", "fleet", "division", "klasse", "bane"),
    "series": ("series", "serie"),
    "date": ("date", "race date", "dato"),
    "label": ("race", "race no", "race number", "sejlads", "sejlads nr"),
    "start": ("start", "start time", "starttid"),
}
_YEARS = re.compile(r"(?<!\d)((?:19|20)\d\d)(?: ?[/–-] ?(\d\d)(?![\d/.-]))?(?!\d)")


@dataclass
class Titled:
    """What a table's titles say about it."""

    fleet: str = ""
    series: str = ""
    label: str = ""
    date: str = ""
    start: dt.time | None = None
    discards: int | None = None


def race_in_title(title: str) -> tuple[str, str] | None:
    """The label and date of a title such as `Race 3` or `Wednesday race 13 May 2026`."""
    label, date = split_label(title)
    first = label.split(" - ")[0]
    if race_number(first) is not None and (date or not first.isdecimal()):
        return first, date
    return ("", date) if date else None


def split_fleet(title: str) -> tuple[str, str]:
    """`Autumn Open - Gold Fleet` as its series and its fleet. Either may be empty."""
    parts = title.split(" - ")
    if len(parts) > 1 and FLEET_WORD.search(parts[-1]) and _is_a_series(parts[:-1]):
        return " - ".join(parts[:-1]), parts[-1]
    return ("", title) if FLEET_WORD.search(title) else (title, "")


def _is_a_series(parts: Sequence[str]) -> bool:
    return any(SERIES_WORD.search(part) or _YEARS.search(part) for part in parts)


def is_a_label(text: str) -> bool:
    """As `Date:` is, in a cell before the date."""
    return text.endswith(":") and any(text[:-1].casefold() in each for each in _LABELS.values())


def labelled_facts(rows: Iterable[Sequence[str]]) -> Titled | None:
    """What a block of cells such as `Class | Solo` and `Race Date | 7/5/01` says, if any."""
    facts = {}
    for row in rows:
        cells = [cell for cell in row if cell]
        for label, value in zip(cells[::2], cells[1::2], strict=False):
            for fact, labels in _LABELS.items():
                if label.casefold().rstrip(":. ") in labels:
                    facts[fact] = str(value)
    number = re.match(r"\d+", facts.get("label", ""))
    date = split_time(facts.get("date", ""))[0]
    if not number and not looks_like_date(date):
        return None  # such a block is about a race; else these are headings over headings
    return Titled(
        facts.get("fleet", ""),
        facts.get("series", ""),
        f"R{number[0]}" if number else "",
        date if looks_like_date(date) else "",
        time_of_day(facts.get("start", "")),
    )


def read_race_title(title: str, fleets: Iterable[str], has_fleet: bool = False) -> Titled:
    """`name - fleet - date at time`, every part optional. `fleets` are the page's known ones."""
    title, start = split_time(title)
    padded = f" - {title} - "
    fleet = max((name for name in fleets if f" - {name} - " in padded), key=len, default="")
    if fleet:
        padded = padded.replace(f" - {fleet} - ", " - ", 1)
    name, *rest = [part.strip(" -") for part in padded.split(" - ") if part.strip(" -")] or [""]
    label, date = split_label(name)
    others = []
    for part in rest:
        day, number = date_and_number(part)
        if looks_like_date(day):
            date = max(date, day, key=len)
            label = label or number
        else:
            others.append(part)
    if not fleet and others and (has_fleet or FLEET_WORD.search(others[0].split()[-1])):
        fleet = others[0]
    return Titled(fleet, label=label, date=date, start=start)


def series_title(parts: Iterable[str]) -> str:
    """An event and its venue as one title, without what the scorer left as the program had it."""
    real = [
        part
        for part in dict.fromkeys(parts)
        if not (is_placeholder(part) or _UNFILLED.fullmatch(part) or BOILERPLATE.search(part))
    ]
    title = " / ".join(real)
    if len(title) > MAX_NAME_LENGTH and len(real) > 1:  # the last part tells the series apart
        room = max(MAX_NAME_LENGTH - len(real[-1]) - 4, 20)
        title = f"{real[0][:room].rstrip()}… / {real[-1]}"
    return title[:MAX_NAME_LENGTH].strip()


def stated_discards(texts: Iterable[str]) -> int | None:
    for text in texts:
        if found := re.search(r"\b(?:discards?|fratrækkere)\s?[:=]\s?(\d{1,3})\b", text, re.I):
            return int(found[1])
    return None


def published_on(headings: Iterable[str]) -> dt.date | None:
    """The day in `Results as of 21:30 on May 8, 2025`."""
    for heading in headings:
        if stamp := _STAMP.search(heading):
            rest = re.sub(r"\d\d?:\d\d(?::\d\d)?(?![\d-])", " ", heading[stamp.end() :])
            if date := full_date(split_label(rest)[1]):
                return date
    return None


def heading_season(headings: Sequence[str]) -> Season | None:
    """The season that the titles agree on. The day of publishing can only cast doubt on it."""
    stated: set[int] = set()
    published: set[int] = set()
    for heading in headings:
        years = published if _STAMP.search(heading) else stated
        for year, following in _YEARS.findall(heading):
            years.add(int(year))
            if following and int(following) == (int(year) + 1) % 100:
                years.add(int(year) + 1)
    if not stated or max(stated) - min(stated) > 1 or not published <= stated:
        return None
    return Season(min(stated), through_new_year=len(stated) == 2)
