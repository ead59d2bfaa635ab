"""HalSail's published and live pages."""

import re
from collections.abc import Mapping

from lxml.html import HtmlElement

from bot.importers.entrants import Heat, name_boats
from bot.importers.headings import read_header
from bot.importers.long_table import read_race_table
from bot.importers.pages import rows_of, text_of
from bot.importers.source import Skipped, Source, SourceRace

_RACE_ID = re.compile(r"\b(?:race|R)(\d+)\b")
_CALLED_OFF = re.compile(r"[\d(] ?,? ?(?:cancelled|abandoned)\b", re.IGNORECASE)
_DATE = re.compile(r"\d{1,4}[/.-]\d\d?[/.-]\d{2,4}|\d\d? \w{3,9} \d{4}")


def _race_id(table: HtmlElement) -> str:
    found = _RACE_ID.search(f"{table.get('id', '')} {table.get('class', '')}")
    return f"halsail:{found[1]}" if found and table.find("caption") is not None else ""


def is_halsail(page: HtmlElement) -> bool:
    return any(_race_id(table) for table in page.iter("table"))


def read_halsail(page: HtmlElement, named: Mapping[str, str]) -> Source:
    # The live site repeats everything for five screen widths; the widest has every column.
    frames = [frame for frame in page.find_class("sizeframe") if "d-xl-block" in frame.classes]
    skipped: list[Skipped] = []
    heats: list[Heat] = []
    fleet = ""
    for caption in (caption for frame in frames or [page] for caption in frame.iter("caption")):
        table, text = next(caption.iterancestors("table"), caption), text_of(caption)
        if not (source_id := _race_id(table)):
            named_class = re.search(r"Class '(.+?)', series", text) or re.match(r"(.+?), ", text)
            fleet = named_class[1] if named_class else fleet
            continue
        date = _DATE.search(text)
        label = re.sub(r"\(.*", "", text[: date.start()] if date else text.split(",")[0]).strip(
            " ,"
        )
        race = SourceRace(fleet, label, date[0] if date else "", source_id=source_id)
        rows = [] if _CALLED_OFF.search(text) else rows_of(table)
        header = read_header(rows[0].cells if rows else [], named)
        heats += read_race_table(header, rows[1:], race, skipped)
    return Source(name_boats(heats), skipped, series=True)
