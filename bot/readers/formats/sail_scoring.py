"""Sail Scoring's pages. The tables are Sailwave's, but each fleet is named by an <h2>."""

from collections.abc import Iterator

from bot.readers.dates import looks_like_date, time_of_day
from bot.readers.file import File
from bot.readers.formats.sailwave import TitledTable, read_tables
from bot.readers.markup import LINE_BREAK, Page, text_of
from bot.readers.source import Source
from bot.readers.titles import Titled, title_parts

_OVER_RACE_TABLES = " — race results"  # follows the fleet's name, on a page with several fleets


def identify(file: File) -> bool:
    """Return whether the file is a page of results that says it was made by Sail Scoring."""
    return (
        file.is_html
        and file.page.css_first("meta[content='sail scoring results' i]") is not None
        and file.page.css_first("table.summarytable, table.racetable") is not None
    )


def extract(file: File) -> Source:
    """Return a series for each fleet on the page, combining its summary and its race tables."""
    page = file.page
    _keep_only_scores_and_helms(page)
    names = [text_of(heading) for heading in page.css("h1, .headertable h2")]
    stamps = [text_of(stamp) for stamp in page.css(".seriestitle")]
    return read_tables(list(_titled_tables(page)), file.named_columns, names, stamps)


def _keep_only_scores_and_helms(page: Page) -> None:
    """Remove the ratings that stand under scores, and the crews that stand beside helms.

    A sailor who changes crew must stay the same competitor.
    """
    for rating in page.css("td span.rating"):
        rating.decompose()
    for date in page.css("th span.racedate"):
        date.insert_before(" ")  # or `R1` over `9 May` would read `R19 May`
    for table in page.css("table.summarytable, table.racetable"):
        for at, heading in enumerate(table.css("thead th"), start=1):
            if " / Crew" not in text_of(heading):
                continue
            for cell in [heading, *table.css(f"tbody td:nth-child({at})")]:
                helm = cell.text().split(LINE_BREAK)[0].split(" / ")[0]
                cell.inner_html = ""
                cell.insert_child(helm)


def _titled_tables(page: Page) -> Iterator[TitledTable]:
    """Yield each summary and race table, with the fleet and the race that head it."""
    venues = {heading.mem_id for heading in page.css(".headertable h2")}
    fleet = ""
    race_title = ""
    for element in page.css("h2, h3.racetitle, table.summarytable, table.racetable"):
        if element.tag == "h2" and element.mem_id not in venues:
            fleet = text_of(element).removesuffix(_OVER_RACE_TABLES)
        elif element.tag == "h3":
            race_title = text_of(element)
        elif element.tag == "table":
            yield TitledTable(element, _titled(fleet, race_title), caption="")
            race_title = ""


def _titled(fleet: str, race_title: str) -> Titled:
    """Return the fleet with the race in a title such as `R1 — 6 May 2026 — Start: 19:00:00`.

    A race's own name may stand between its label and its date. A summary has no such title.
    """
    titled = Titled(fleet)
    for part in title_parts(race_title):
        if part.startswith("Start:"):
            titled.start = time_of_day(part)
        elif looks_like_date(part):
            titled.date = part
        elif not titled.label:
            titled.label = part
    return titled
