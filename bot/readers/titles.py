"""What the titles above a table say: its series, fleet, race and season, and when it was made."""

import datetime as dt
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bot.names import MAX_NAME_LENGTH, is_placeholder
from bot.readers.dates import full_date, split_time, time_of_day
from bot.readers.labels import split_heading, split_label
from bot.readers.source import Season

FLEET_WORD = re.compile(
    r"\b(?:fleet|division|div(?=\.? ?(?:\d+|[a-z])\b)|class|klasse)\b|bane\b", re.IGNORECASE
)
PRIZE_WORD = re.compile(r"\b(?:trophy|cup|pokal|championship)\b(?!.*serie)", re.IGNORECASE)
SERIES_WORD = re.compile(
    rf"serie[sn]?\b|\b(?:league|point ?score|frostbite)\b|{PRIZE_WORD.pattern}", re.IGNORECASE
)
TIME_OF_YEAR = re.compile(
    r"\b(?:spring|summer|autumn|fall|winter|forår|sommer|efterår|vinter)\b", re.IGNORECASE
)
# Words that show a date to be when the page was made, and not when a race was sailed.
_STAMP = re.compile(
    r"\bas (?:of|at)\b|export|generated|printed|published|posted|updated|modified|created|queried|"
    r"opdateret|udskrevet|genereret",
    re.IGNORECASE,
)
# Lines that programs add above a table, which name no series, fleet or race.
BOILERPLATE = re.compile(
    rf"(?:{_STAMP.pattern}).*\d|sailed:|(?:discards?|drops|fratrækkere) ?[:=]|entries:|"
    r"finishes:|^sep=",
    re.IGNORECASE,
)
# What a scoring program shows until the scorer types a name, and titles that could head any page.
_UNFILLED = re.compile(
    r"(?:venue|event|series|club|regatta)(?: (?:name|title))?|overall(?: results)?|"
    r"(?:provisional |final |sailing |race |series )?results|untitled.*|"
    r"(?:enter|your) .* here|sailwave.*|(?:sheet|ark) ?\d+",
    re.IGNORECASE,
)
# `Series standings` and `Last race of the series` have the word, but name no series.
_SERIES_IN_GENERAL = re.compile(
    r"(?:overall |final |provisional )?(?:series|league)"
    r"(?: (?:results|standings|scores|points|table|summary)\b.*)?|"
    r".*\b(?:of the|in the|this) series\b.*|.*\bseries leaders?\b.*",
    re.IGNORECASE,
)
# `after 5 races` changes with every edition, so it is no part of a name.
_SO_FAR = re.compile(
    r"[ ,(-]*\b(?:after|up to|efter) (?:(?:race |sejlads |r)\d+|\d+\.? (?:race|sejlads)).*",
    re.IGNORECASE,
)
# What may stand before a colon, as in `Class: Solo`.
_LABEL = re.compile(
    r"(?P<fleet>class|fleet|division|klasse|bane)|(?P<series>series?)|(?:race )?date|dato|"
    r"(?:race|sejlads)(?: no| nr| number)?|start(?: time|tid)?",
    re.IGNORECASE,
)
_RACE = re.compile(
    r"\b(?:race|sejlads|løb|r|week|uge)(?: ?n[or])?[ .#]*\d{1,3}\b(?![/.:-]\d)|"
    r"\b\d{1,3}\. ?sejlads\b",
    re.IGNORECASE,
)
_LABELLED_RACE = re.compile(
    r"^(?:race|sejlads)(?: no| nr| number)? ?: ?(\d+)(?: (?:of|af) \d+)?(?![\d/.-])", re.IGNORECASE
)
_DISCARDS = re.compile(r"\b(?:discards?|drops|fratrækkere) ?[:=] ?(\d{1,3})\b", re.IGNORECASE)
_START = re.compile(
    r"\bstart(?: time|tid)? ?:? ?(\d\d?[:.]\d\d(?:[:.]\d\d)?(?: ?[ap]m\b)?)", re.IGNORECASE
)
# Notes on the evening, which name no series, fleet or race: `Duty: Gannet`, `Wind: SW 12` and
# `Next race 20 May`.
_REMARK = re.compile(
    r"\b(?:course|distance|wind|vind|tide|weather|race officer|p?ro|ood) ?:.*|"
    r"\b(?:(?:signal|committee|safety|start) boat|(?:on )?duty|race committee|starter|"
    r"dommer\w*|\w*vagt|baneleder)\b[^:]{0,20}:.*|"
    r"\((?:provisional|final)\)|"
    r"^(?:wind|vind) .*\d.*|^(?:next|næste|sponsored|sponsoreret) .*|"
    r"\(?\b(?:(?:postponed|rescheduled|moved) from|re-?sail of|(?:udsat|flyttet) fra) [^(),]*\)?",
    re.IGNORECASE,
)
# Words that say which part of a longer series a page is: `Part 2`, `Wednesdays`, `Spring`, `2026`.
_PART_OF_A_SERIES = re.compile(
    rf"(?:(?:{TIME_OF_YEAR.pattern}|(?:part|round|del) \w+|early|late|\w+days?|\w+dage?|"
    r"(?:19|20)\d\d(?:[/-]\d+)?)\b ?)+",
    re.IGNORECASE,
)
# What a report says that it is, before its fleet: `Samlet kombineret stilling: Stor Bane`.
_KIND_OF_REPORT = re.compile(
    r"^(?:(?:samlet|kombineret|overall|combined|final|provisional) )*"
    r"(?:results?|standings|resultat(?:er)?|stilling): ",
    re.IGNORECASE,
)
_DATE_LABEL = re.compile(r"^(?:(?:race )?date|dato)\b:? ?", re.IGNORECASE)
# A regatta's dates, such as `13-14 May`, which are not one race's.
_SEVERAL_DAYS = re.compile(
    r"(?<![\d/.-])\d\d?(?:st|nd|rd|th|\.)?(?:[-–]| (?:&|and|to|og|til) )\d\d?(?:st|nd|rd|th|\.)?"
    r"(?: [^\W\d]|, \d{4})"
)
_FLEET_BESIDE_A_SERIES = re.compile(
    r"\b(?:division|div\.?|class|klasse|fleet) ?(?:\d{1,2}|[a-z])\b|\w+ fleet\b", re.IGNORECASE
)
# `2025` or `2025/26`, but not the start time `1900hrs`.
_YEARS = re.compile(
    r"(?<!\d)((?:19|20)\d\d)(?: ?[/–-] ?(\d\d)(?![\d/.-]))?(?!\d| ?(?:hrs|hours|h)\b)",
    re.IGNORECASE,
)


@dataclass
class Titled:
    """What a title, or all the titles above a table, say about it."""

    fleet: str = ""
    series: str = ""
    label: str = ""  # of the race
    date: str = ""  # as written
    start: dt.time | None = None
    discards: int | None = None
    name: str = ""  # one title's words apart from its fleet and race, such as "Lasers"

    @property
    def names_a_race(self) -> bool:
        """Return whether the title gives a race's label or date."""
        return bool(self.label or self.date)


def title_parts(title: str) -> list[str]:
    """Split a title at each dash or bar that has spaces around it."""
    return re.split(r" [-–—|] ", title)


def read_title(text: str) -> Titled:
    """Return the series, fleet, race, date and start time that one title names.

    An example with all five is `Spring Series - Gold Fleet - Race 3, 13 May at 19:15`.
    """
    titled = Titled()
    text = _KIND_OF_REPORT.sub("", _SO_FAR.sub("", text[:300]))
    parts = [_REMARK.sub("", part) for part in title_parts(text)]
    dates = [date for part in parts if (date := split_label(part)[1])]
    rest = " - ".join(filter(None, (_take_the_race(part, titled) for part in parts)))
    if not titled.label and (len(dates) > 1 or _SEVERAL_DAYS.search(text)):
        return Titled(name=text, series=text if SERIES_WORD.search(text) else "")
    label, _, value = (part.strip() for part in rest.partition(":"))
    labelled = _LABEL.fullmatch(label) if value else None
    if labelled and labelled["series"]:
        titled.series = titled.name = value
    elif labelled and labelled["fleet"]:
        titled.fleet = f"{label} {value}" if value[0].isdigit() else value
    elif titled.names_a_race and not FLEET_WORD.search(" ".join(rest.split()[-2:])):
        titled.name = rest  # as in `Race 2 - Class Captain's Prize`
    else:
        titled.name, titled.fleet = split_fleet(rest)
    if _names_a_series(titled.name):
        titled.series = titled.name
    return titled


def _take_the_race(part: str, titled: Titled) -> str:
    """Set on `titled` any race, date and start in this part of a title, and return the rest."""
    if start := _START.search(part):
        titled.start = time_of_day(start[1])
        part = part.replace(start[0], "")
    part, time = split_time(part.strip())
    titled.start = titled.start or time
    part = _LABELLED_RACE.sub(r"R\1", part)
    if race := _RACE.search(part):
        without = part.replace(race[0], "", 1).strip()
        # In `Wednesday race 13 May`, the number is the day.
        if split_label(without)[1] or not split_label(part)[1]:
            titled.label = race[0]
            part = without
    unlabelled = _DATE_LABEL.sub("", part)
    number, date = split_label(part) if unlabelled == part else split_heading(unlabelled)
    if date:
        titled.date = date
        part = unlabelled.replace(date, "", 1)
        if number.isdecimal() and len(number) < 3:
            titled.label = number
            return ""
    return " ".join(part.replace("()", "").split()).strip(" ,:-–")


def split_fleet(title: str) -> tuple[str, str]:
    """Split `Autumn Open 2025 - Gold Fleet` into its series and its fleet. Either may be empty."""
    parts = title_parts(title)
    fleets = [part for part in parts if FLEET_WORD.search(part) and not SERIES_WORD.search(part)]
    others = " - ".join(part for part in parts if part not in fleets)
    if fleets and (SERIES_WORD.search(others) or _YEARS.search(others)):
        return others, " - ".join(fleets)
    if SERIES_WORD.search(title) and (fleet := _FLEET_BESIDE_A_SERIES.search(title)):
        return title, fleet[0]
    return ("", title) if FLEET_WORD.search(title) else (title, "")


def is_a_label(text: str) -> bool:
    """Return whether a cell only says what the next cell holds, as `Date:` and `Class:` do."""
    return text.endswith(":") and _LABEL.fullmatch(text[:-1]) is not None


def labelled_cells(cells: Sequence[str]) -> list[str]:
    """Return a title for each label and value that stand side by side in a row.

    The cells `Class | Solo | Race Date | 7/5/01` give `Class: Solo` and `Race Date: 7/5/01`.
    """
    filled = [cell for cell in cells if cell]
    labels = [cell.rstrip(":. ") for cell in filled[::2]]
    pairs = zip(labels, filled[1::2], strict=False)
    return [f"{label}: {value}" for label, value in pairs if _LABEL.fullmatch(label)]


def title_alone(lines: Sequence[str]) -> list[str]:
    """Return the lines that are a series' own title, out of all the lines that head a page.

    The others may change from night to night, as who was on duty does, and must not start a new
    series. If no line has a word such as Series or Cup, all are returned, less known remarks.
    """
    lines = [line for line in map(_without_remarks, lines) if line]
    if not any(map(_names_a_series, lines)):
        return lines
    return list(filter(tells_series_apart, lines))


def tells_series_apart(line: str) -> bool:
    """Return whether a line names a series or a part of one, as `Bay Cup` and `Autumn` do."""
    return _names_a_series(line) or _PART_OF_A_SERIES.fullmatch(line) is not None


def _names_a_series(line: str) -> bool:
    """Return whether a line names a particular series, as `Lantern Series` and `Bay Cup` do."""
    return bool(SERIES_WORD.search(line)) and not _SERIES_IN_GENERAL.fullmatch(line)


def _without_remarks(line: str) -> str:
    """Return a title without notes on the evening, as in `Lantern Series - Cook: Anna`."""
    first, *others = parts = title_parts(line)
    kept = [first, *(part for part in others if ": " not in part or _names_a_series(part))]
    kept = [_REMARK.sub("", part).strip(" ,(") for part in kept]
    return line if kept == parts else " - ".join(filter(None, kept))


def series_title(parts: Iterable[str]) -> str:
    """Join a page's headings into a series' name, such as `Spring Series / Bay Club`.

    Placeholders such as `Event Name` are left out, and so is `after 5 races`, which changes weekly.
    """
    real = [
        part
        for part in dict.fromkeys(_SO_FAR.sub("", part[:300]) for part in parts)
        if not (is_placeholder(part) or _UNFILLED.fullmatch(part) or BOILERPLATE.search(part))
    ]
    title = " / ".join(real)
    if len(title) > MAX_NAME_LENGTH and len(real) > 1:  # the last part tells the series apart
        room = max(MAX_NAME_LENGTH - len(real[-1]) - 4, 20)
        title = f"{real[0][:room].rstrip()}… / {real[-1]}"
    return title[:MAX_NAME_LENGTH].strip()


def stated_discards(texts: Iterable[str]) -> int | None:
    """Return the number in the first `Discards: 2` or the like among the texts, or None."""
    for text in texts:
        if found := _DISCARDS.search(text):
            return int(found[1])
    return None


def published_on(headings: Iterable[str]) -> dt.date | None:
    """Return the day on which a page was made, from a heading like `Results as of 8 May 2025`."""
    for heading in headings:
        if stamp := _STAMP.search(heading):
            rest = re.sub(r"\d\d?:\d\d(?::\d\d)?(?![\d-])", " ", heading[stamp.end() :])
            if date := full_date(split_label(rest)[1]):
                return date
    return None


def heading_season(headings: Sequence[str]) -> Season | None:
    """Return the season that the headings name, or None if they name none or disagree.

    A year in `Results as of ...` never gives the season, but must agree with it. The season runs
    through New Year only if one heading has both years: of two headings, one may be out of date.
    """
    years_by_title = [_years_in(heading) for heading in headings if not _STAMP.search(heading)]
    season = max(years_by_title, key=len, default=set())
    if not season or max(season) - min(season) > 1:
        return None
    if not all(_years_in(heading) <= season for heading in headings):
        return None
    return Season(min(season), through_new_year=len(season) == 2)


def _years_in(heading: str) -> set[int]:
    """Return the years that a heading names. `2025/26` names both 2025 and 2026."""
    years = set()
    for year, following in _YEARS.findall(heading):
        years.add(int(year))
        if following and int(following) == (int(year) + 1) % 100:
            years.add(int(year) + 1)
    return years
