"""What the titles above a table say: its year, its race or its fleet."""

import re
from collections.abc import Sequence

from bot.importers.dates import split_label
from model.results import race_number

FLEET_WORD = re.compile(r"\b(?:fleet|division|class|klasse)\b|bane\b", re.IGNORECASE)
_STAMP = r"as of|export|generated|printed|updated|created|opdateret|udskrevet"
BOILERPLATE = re.compile(rf"(?:{_STAMP}).*\d|sailed:|discards:|entries:|^sep=", re.IGNORECASE)


def race_in_title(title: str) -> tuple[str, str] | None:
    """The label and date of a title such as `Race 3` or `Wednesday race 13 May 2026`."""
    label, date = split_label(title)
    if race_number(label) is not None and not label.isdigit():
        return label, date
    return ("", date) if date else None


def heading_year(headings: Sequence[str]) -> int | None:
    """The year that a page's titles agree on. The day of publishing can only cast doubt on it."""
    stated: set[int] = set()
    published: set[int] = set()
    for heading in headings:
        years = {int(year) for year in re.findall(r"(?<!\d)(?:19|20)\d\d(?!\d)", heading)}
        (published if re.search(_STAMP, heading, re.IGNORECASE) else stated).update(years)
    return stated.pop() if len(stated) == 1 and published <= stated else None
