"""A club's Sailwave pages as they would have appeared after each race, in order of time.

An edition has the races so far and one discard in four, as all the finished pages have. The final
ranks, totals and brackets are rubbed out. Undated races are taken to be two a week.
"""

import datetime as dt
import re
from pathlib import Path
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from bot.readers import decode, read_file
from bot.readers.dates import typed_date
from bot.text import UserError


class WeeklyPage(NamedTuple):
    day: dt.date
    page: Path
    content: bytes


def weekly_pages(folder):
    found = [each for page in sorted(folder.iterdir()) for each in _editions(page)]
    return sorted(found, key=lambda each: each.day)


def _editions(page):
    source = read_file(page.read_bytes(), {})
    by_fleet = [_race_days(each.races, source.published) for each in source.series]
    for day in sorted(set().union(*by_fleet)):
        tree = LexborHTMLParser(decode(page.read_bytes()))
        tables = [each for each in tree.css("table.summarytable") if each.css_first("col.race")]
        for table, days in zip(tables, by_fleet, strict=True):
            if day < days[-1]:
                _cut(tree, table, sailed=sum(each <= day for each in days))
        html = re.sub(r"as of [^<]+", f"as of 22:00 on {day:%B %d, %Y}", tree.html)
        yield WeeklyPage(day, page, html.encode("utf-8-sig"))


def _race_days(races, published):
    days = []
    for left, race in enumerate(reversed(races)):
        try:
            days.append(typed_date(race.date, published.year, "dmy"))
        except UserError:
            days.append(published - dt.timedelta(weeks=left // 2))
    return sorted(days)


def _cut(tree, table, sailed):
    columns = table.css("col")
    kinds = [column.attributes["class"] for column in columns]
    races = [at for at, kind in enumerate(kinds) if kind == "race"]
    headings, *rows = (row.css("th, td") for row in table.css("tr"))
    for cells in rows:
        for kind, cell in zip(kinds, cells, strict=False):
            if kind in ("rank", "total", "nett"):
                cell.inner_html = ""
            elif kind == "race":
                cell.inner_html = cell.text().strip("()")
    for at in races[sailed:]:
        if link := headings[at].css_first("a"):
            _remove_race_table(tree, link.attributes["href"].removeprefix("#"))
        for cells in (columns, headings, *rows):
            cells[at].decompose()

    caption = table.prev
    while not caption.text().startswith("Sailed"):
        caption = caption.prev
    caption.inner_html = f"Sailed: {sailed}, Discards: {sailed // 4}"
    if not sailed:
        table.decompose()


def _remove_race_table(tree, anchor):
    node = next((each for each in tree.css("h3.racetitle") if each.id == anchor), None)
    while node is not None:
        following = None if node.tag == "table" else node.next
        node.decompose()
        node = following
