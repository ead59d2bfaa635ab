"""Sailwave's published pages: a summary grid per fleet, then a table per race."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.names import name_key, tidy
from bot.readers.dates import looks_like_date, split_time, time_of_day
from bot.readers.file import File
from bot.readers.headings import Header, could_mean, read_header
from bot.readers.labels import date_and_number, split_heading, split_label
from bot.readers.markup import (
    Element,
    Page,
    attribute,
    children,
    classes_of,
    rows_of,
    text_of,
    without_notes,
)
from bot.readers.source import Skipped, Source, SourceRace, SourceSeries, note
from bot.readers.tables.grid import read_grid
from bot.readers.tables.joining import Starts, join
from bot.readers.tables.long_table import is_unsailed, read_race_table
from bot.readers.tables.race_columns import check_race_columns, settle_race_columns
from bot.readers.tables.sampling import with_this_table
from bot.readers.titles import (
    BOILERPLATE,
    FLEET_WORD,
    Titled,
    heading_season,
    published_on,
    series_title,
    stated_discards,
    title_parts,
)
from bot.text import UserError

# The role of a column, by the class of its <col>. The classes stay when headings are translated.
_COLUMN_CLASSES = {
    "race": "race",
    "rank": "rank",
    "boat": "boat",
    "helmname": "helm",
    "sailno": "sail",
    "class": "type",
    "rating": "rating",
    "start": "start",
    "finish": "finish",
    "elapsed": "elapsed",
    "corrected": "time",
    "place": "place",
    "code": "status",
    "points": "points",
    "nett": "total",
    "total": "gross",
    # Sail Scoring's own
    "boatname": "boat",
    "boatclass": "type",
    "et": "elapsed",
    "ct": "time",
}
# A line of version 2.5's script, such as `swRace.Date = '13/05/26';`.
_SCRIPT_VALUE = re.compile(r"^\s*(sw\w+\.\w+)\s*=\s*'?(.*?)'?;\s*$", re.MULTILINE)
_PAGE_TITLE = re.compile(r"Sailwave results for (.*?)(?: at\b ?(.*?))?(?: ?(?:19|20)\d\d| -)?")


class TitledTable(NamedTuple):
    """A summary or a race's table, with its title and caption."""

    element: Element
    titled: Titled  # one object for all the tables under one title
    caption: str


def _kind(table: Element) -> str:
    """Return `racetable` or `summarytable` for one of Sailwave's tables, and "" for any other.

    Before version 2.5 the table has no class, and only its columns show which it is.
    """
    for kind in ("racetable", "summarytable"):
        if kind in classes_of(table):
            return kind
    columns = {
        attribute(column, "class")
        for group in children(table, "colgroup")
        for column in children(group, "col")
    }
    if "rank" in columns and not columns.isdisjoint({"nett", "points", "total"}):
        return "summarytable" if columns & {"race", "total"} else "racetable"
    return ""


def _titles(page: Page) -> dict[int, str]:
    """Return, for each element that is a table's title, whether a race or a summary follows it.

    The keys are the elements' `mem_id`, and the values are `racetable` or `summarytable`.
    """
    kinds = {}
    heading = None
    for element in page.css("h3, table"):
        if element.tag == "h3":
            heading = element
        elif heading is not None and (kind := _kind(element)):
            if not attribute(heading, "class") and not BOILERPLATE.search(text_of(heading)):
                kinds[heading.mem_id] = kind
            heading = None
    kinds.update({title.mem_id: "summarytable" for title in page.css(".summarytitle")})
    kinds.update({title.mem_id: "racetable" for title in page.css(".racetitle")})
    return kinds


def identify(file: File) -> bool:
    """Return whether the file is a web page with at least one of Sailwave's tables."""
    return file.is_html and any(_kind(table) for table in file.page.css("table"))


def extract(file: File) -> Source:
    """Return a series for each fleet on a Sailwave page, combining summary and race tables."""
    page = file.page
    stamps = [text_of(title) for title in page.css(".seriestitle")] + _stamps(page)
    tables = list(_titled_tables(page))
    return read_tables(tables, file.named_columns, _event_and_venue(page), stamps)


def read_tables(
    tables: Sequence[TitledTable], named: Mapping[str, str], names: list[str], stamps: list[str]
) -> Source:
    """Return a series for each fleet in a page's summary and race tables of Sailwave's kind.

    `names` are the event and the venue, which name the series. `stamps` say when the page was made.
    """
    skipped: list[Skipped] = []
    summaries: list[SourceSeries] = []
    races: dict[str, dict[int, Starts]] = defaultdict(dict)  # by fleet and title
    errors = []
    for table in tables:
        titled = table.titled
        try:
            if _kind(table.element) == "summarytable":
                summaries += _summary(table, named, skipped)
            elif race := _race(table, named, skipped):
                races[titled.fleet].setdefault(id(titled), []).append(race)
        except UserError as error:  # the page's other tables may do
            errors.append(error)
            skipped.append(note("sheets", f"{titled.fleet} {titled.label} {titled.date}".strip()))
    if errors and not summaries and not races:
        raise errors[0]
    all_series = _joined(summaries, _flights_together(summaries, races), skipped)
    for series in all_series:
        series.title = series_title(names)
    headings = names + stamps
    return Source(
        all_series,
        skipped,
        is_page=True,
        heading_season=heading_season(headings),
        published=published_on(headings),
    )


def _event_and_venue(page: Page) -> list[str]:
    """Return the names of the event and its venue, from the page's headings or else its <title>.

    Sailwave ends the <title> with the year of publishing, which is left out.
    """
    headings = [h for h in page.css("h1, h2") if "title" not in attribute(h, "class")]
    names = [text_of(heading) for heading in headings if text_of(heading)]
    title = " ".join(text_of(element) for element in page.css("title")[:1])
    title = tidy(re.sub(r"<[^<>]*>", " ", title))  # scorers put tags in their events' names
    if not (found := _PAGE_TITLE.fullmatch(title)):
        return names[:2] or [title]
    # Other headings are the club site's own.
    own = [name for name in dict.fromkeys(names) if name_key(name) in name_key(title)]
    return own[:2] or [name for name in found.groups() if name]


def _stamps(page: Page) -> list[str]:
    """Return the `Results as of ...` texts that Sailwave 2.5 keeps in the page's scripts."""
    values = (value for s in page.css("script") for _, value in _SCRIPT_VALUE.findall(s.text()))
    return [tidy(value) for value in values if "as of" in value]


def _summary(
    table: TitledTable, named: Mapping[str, str], skipped: list[Skipped]
) -> list[SourceSeries]:
    """Return the series in a summary table, which has a row per boat and a column per race."""
    rows = rows_of(table.element)
    if not rows:
        return []
    header = _header(table.element, rows[0].cells, named)
    body = without_notes(rows, skipped)
    if not header.has_names:
        raise with_this_table(header.not_understood(), header, body)
    if len(table.element.css("col.race")) != len(header.races) or not header.races:
        settle_race_columns(header, body, [])
    else:
        check_race_columns(header, body)
    discards = stated_discards([table.caption])
    titled = table.titled if discards is None else replace(table.titled, discards=discards)
    return read_grid(header, body, titled, skipped)


def _race(
    table: TitledTable, named: Mapping[str, str], skipped: list[Skipped]
) -> SourceRace | None:
    """Return the race in a race table. If it is not yet sailed, note that and return None."""
    titled = table.titled
    in_caption = re.search(r"\bTime: ?([\d:.]+)", table.caption)
    start = titled.start or (time_of_day(in_caption[1]) if in_caption else None)
    race = SourceRace(titled.label, titled.date, start)
    if rows := rows_of(table.element):
        header = _header(table.element, rows[0].cells, named)
        if "total" in header.columns:  # version 2.5 gives a race's points the class of a total
            header.columns.setdefault("points", header.columns.pop("total"))
        read_race_table(header, without_notes(rows, skipped), race, skipped)
    if race.fault or not is_unsailed(race):
        return race
    skipped.append(note("empty_races", race.title))
    return None


def _flights_together(
    summaries: Sequence[SourceSeries], races: dict[str, dict[int, Starts]]
) -> dict[str, dict[int, Starts]]:
    """Return `races` under one fleet, if the page's "fleets" are only flights of one big fleet.

    A big fleet may be split into flights, such as Yellow and Blue, that start apart but share one
    overall table. So that is assumed if the page has a single overall table, in which a race has
    several winners. `races` holds each race's tables, by fleet and then by race.
    """
    if len(summaries) != 1 or summaries[0].fleet in races or len(races) < 2:
        return races
    if not any(
        race.fault and race.fault.reason == "several_winners" for race in summaries[0].races
    ):
        return races
    by_race: dict[tuple[str, str], Starts] = defaultdict(list)
    for by_title in races.values():
        for race in (race for starts in by_title.values() for race in starts):
            by_race[race.label, race.date].append(race)
    return {summaries[0].fleet: dict(enumerate(by_race.values()))}


def _joined(
    summaries: list[SourceSeries], races: Mapping[str, Mapping[int, Starts]], skipped: list[Skipped]
) -> list[SourceSeries]:
    """Return a series for each fleet, made by joining its race tables to its summary if it has one.

    `races` holds each race's starts, by fleet and then by race. Several starts of one race are
    labelled `R1 (1)`, `R1 (2)` and so on.
    """
    all_series = list(summaries)
    for fleet, by_title in races.items():
        tables = list(by_title.values())
        summary = next((series for series in summaries if series.fleet == fleet), None)
        if not summary and len(summaries) == len(races) == 1:
            summary = summaries[0]
            summary.fleet = fleet or summary.fleet
        if summary:
            join(summary, tables, skipped)
        else:
            all_series.append(SourceSeries([race for starts in tables for race in starts], fleet))
        for starts in tables:
            if len(starts) > 1:
                for number, race in enumerate(starts, start=1):
                    race.label = f"{race.label} ({number})".strip()
    return all_series


def _titled_tables(page: Page) -> Iterator[TitledTable]:
    """Yield each of the page's summary and race tables, with the title and caption above it."""
    heads = _titles(page)
    elements = page.css("h3, .caption, script, table, :not(h3).summarytitle, :not(h3).racetitle")
    fleets = [text_of(e) for e in elements if heads.get(e.mem_id) == "summarytable"]
    races = [text_of(e) for e in elements if heads.get(e.mem_id) == "racetable"]
    fleets += _fleets_in([split_time(title)[0] for title in races], fleets)
    titled = Titled()
    caption = ""
    for element in elements:
        if heads.get(element.mem_id) == "summarytable":
            titled = Titled(text_of(element))
            caption = ""
        elif heads.get(element.mem_id) == "racetable":
            # The anchor is the race's number followed by its fleet, if it has one.
            has_fleet = bool(re.fullmatch(r"r\d+\D.*", attribute(element, "id")))
            titled = _race_title(text_of(element), fleets, has_fleet)
            if not titled.fleet and "Overall" in fleets:
                titled.fleet = "Overall"
            caption = ""
        elif "caption" in classes_of(element):
            caption = text_of(element)
        elif element.tag == "script":
            titled = _from_script(element.text(), titled)
        elif element.tag == "table" and _kind(element):
            if not (titled.label or titled.date):
                titled = replace(titled)  # untitled tables are not starts of one race
            yield TitledTable(element, titled, caption)


def _race_title(title: str, fleets: Sequence[str], has_fleet: bool) -> Titled:
    """Return the label, fleet, date and start in a title such as `R1 - Gold - 13/05/26 at 19:00`.

    Any part may be missing. `fleets` are the fleets known to be on the page, and `has_fleet` says
    that this title names a fleet even if it is none of those.
    """
    title, start = split_time(title)
    padded = _between_dashes(title)
    fleet = max((name for name in fleets if _between_dashes(name) in padded), key=len, default="")
    if fleet:
        padded = padded.replace(_between_dashes(fleet), " - ", 1)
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


def _between_dashes(title: str) -> str:
    """Return the title with ` - ` around each part, so that a search matches only whole parts."""
    return " - ".join(["", *title_parts(title), ""])


def _from_script(script: str, titled: Titled) -> Titled:
    """Return `titled` updated with the race, date, start, fleet or discards that a script sets.

    Sailwave 2.5 writes its headings by script.
    """
    for name, written in _SCRIPT_VALUE.findall(script):
        value = tidy(written.replace("\\'", "'"))
        if name == "swRace.Date":
            titled = replace(titled, date=value)
        elif name == "swRace.Name":
            titled = replace(titled, label=value)
        elif name == "swRace.Time":
            titled = replace(titled, start=time_of_day(value))
        elif name == "swSummary.Value":
            titled = replace(titled, fleet=value)
        elif name == "swSummary.Discards" and value.isdecimal():
            titled = replace(titled, discards=int(value[:3]))
    return titled


def _fleets_in(titles: Sequence[str], known: Sequence[str]) -> list[str]:
    """Return the names of fleets that appear in race titles and are not among the `known` fleets.

    `R1 - Gold` beside `R1 - Silver` shows that Gold and Silver are fleets.
    """
    seconds = defaultdict(set)
    for title in titles:
        name, *rest = title_parts(title)
        if (
            rest
            and not looks_like_date(rest[0])
            and not any(_between_dashes(fleet) in _between_dashes(title) for fleet in known)
        ):
            seconds[name].add(rest[0])
    return sorted({fleet for found in seconds.values() if len(found) > 1 for fleet in found})


def _header(table: Element, headings: Sequence[str], named: Mapping[str, str]) -> Header:
    """Return a Sailwave table's header, with roles from its headings and its <col> classes.

    The classes explain translated headings. They can be wrong, so they are ignored if they
    contradict headings that are understood.
    """
    header = read_header(headings, named)
    classes = [attribute(column, "class") for column in table.css("col")]
    if len(classes) == len(headings):
        roles = [_COLUMN_CLASSES.get(name.removeprefix("race") or name, "") for name in classes]
        if not (header.usable and _contradict(roles, header)):
            header = _by_classes(roles, header)
    return header.as_one_scoring()


def _contradict(roles: Sequence[str], header: Header) -> bool:
    """Return whether the <col> classes give any column a role that its heading cannot have.

    `roles` holds the role that each column's class stands for.
    """
    if any(roles[at] not in ("", "race") for at in header.races):
        return True
    return any(
        roles[at] and not could_mean(header.cells[at], roles[at])
        for role, at in header.columns.items()
        if role not in header.named
    )


def _by_classes(roles: Sequence[str], header: Header) -> Header:
    """Return the header with each column's role taken from `roles`, which the <col> classes gave.

    A column with no such role keeps its own, and so does one that the admin has named.
    """
    chosen = {role: header.columns[role] for role in header.named}
    columns = {role: at for role, at in header.columns.items() if not roles[at]}
    columns |= {role: at for at, role in enumerate(roles) if role not in ("", "race")}
    columns = {role: at for role, at in columns.items() if at not in chosen.values()}
    races = {at: split_heading(header.cells[at]) for at, role in enumerate(roles) if role == "race"}
    return replace(header, columns=columns | chosen, races=races)
