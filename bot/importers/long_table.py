"""Tables with a row per boat and race."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from bot.importers import cells
from bot.importers.dates import looks_like_date, readings
from bot.importers.entrants import Heat
from bot.importers.headings import RESULT_ROLES, Header
from bot.importers.rows import Row, finish_heat, read_cell, read_entrant, read_entry
from bot.importers.source import Skipped, SourceRace
from bot.names import name_key
from bot.text import UserError
from model.results import all_timed, race_number

RACE_ROLES = ("season", "course", "date", "race")


def read_long_table(
    header: Header, rows: Sequence[Row], given: SourceRace, skipped: list[Skipped]
) -> list[Heat]:
    """`given` is what the titles say about rows that do not say it themselves."""
    _settle_columns(header, rows)
    in_seconds = _holds_seconds(header, rows)
    heats: dict[tuple[object, ...], Heat] = {}
    for row in _filled_down(header, rows):
        season = read_cell(cells.read_year, header, row, header.columns.get("season"))
        fleet, date, label = (header.cell(row.cells, role) for role in RACE_ROLES[1:])
        date, label = "" if cells.is_empty(date) else date, cells.without_number_format(label)
        if not date and looks_like_date(label) and "date" not in header.columns:
            date, label = label, ""
        series = header.cell(row.cells, "series")
        label = f"{series} {label}".strip() if not date else label  # labels repeat between series
        days = tuple(readings(date).items()) or date
        key = season, name_key(fleet), name_key(series), days, race_number(label) or name_key(label)
        if key not in heats:
            race = SourceRace(
                fleet or given.fleet, label or given.label, date or given.date, season
            )
            heats[key] = Heat(replace(race, source_id=given.source_id, row=row.number))
        heats[key].entries.append(read_entry(header, row, in_seconds))
    _check_blanks(header, list(heats.values()))
    clock_times = any(re.search(r":|\..*\.", header.cell(row.cells, "time")) for row in rows)
    sailed = []
    for heat in heats.values():
        if any(entry.result.code or entry.result.finished for entry in heat.entries):
            finish_heat(heat, header, skipped, clock_times)
            sailed.append(heat)
        else:
            skipped.append(Skipped("empty_races", heat.race.label or heat.race.date))
    return _by_class_where_needed(header, sailed)


def read_race_table(
    header: Header, rows: Sequence[Row], race: SourceRace, skipped: list[Skipped]
) -> list[Heat]:
    """A table that a scoring program has ranked as one race, whatever its columns say."""
    columns = {
        role: at for role, at in header.columns.items() if role not in (*RACE_ROLES, "class")
    }
    if "class" in header.columns:
        columns.setdefault("type", header.columns["class"])
    if not rows:
        skipped.append(Skipped("empty_races", race.label or race.date))
        return []
    if not header.has_names or not any(role in columns for role in RESULT_ROLES):
        raise header.not_understood()
    heats = read_long_table(Header(header.cells, columns, {}), rows, race, skipped)
    return [Heat(replace(heat.race, row=None), heat.entries) for heat in heats]


def _holds_seconds(header: Header, rows: Sequence[Row]) -> bool:
    """Whether `59.50` is seconds: the heading says so, or another cell cannot be minutes."""
    decimals = re.compile(r"(?!\d\d?\.[0-5]\d$)[1-9]\d*\.\d\d?")
    return bool(re.search(r"se[ck]|s$", header.key("time"))) or any(
        decimals.fullmatch(header.cell(row.cells, "time")) for row in rows
    )


def _settle_columns(header: Header, rows: Sequence[Row]) -> None:
    """Two things that only the cells can tell."""
    columns = header.columns
    if header.key("race") == "lob":  # Danish clubs use "løb" both for a race and for a division
        pairs = {(read_entrant(header, row).name, header.cell(row.cells, "race")) for row in rows}
        if len({boat for boat, _ in pairs}) == len(pairs) and len({each for _, each in pairs}) > 1:
            columns["class" if "course" in columns else "course"] = columns.pop("race")
    for index in header.unused if "status" not in columns else ():
        values = {row.cells[index] for row in rows if index < len(row.cells)}
        codes = {cells.read_code(value) for value in values} - {""}
        if codes and codes <= cells.KNOWN_CODES:
            columns["status"] = index  # missing it would count a disqualified boat as a finisher
        elif codes & {"DNF", "DSQ", "DNS", "DNC", "OCS", "RET"}:
            raise UserError("file.codes_in_column", heading=header.cells[index])


def _filled_down(header: Header, rows: Sequence[Row]) -> Sequence[Row]:
    """Repeat the race's cells where they stand only on its first row, as with merged cells."""
    filled = list(rows)
    for index in (header.columns[role] for role in RACE_ROLES if role in header.columns):
        column = [row.cells[index] for row in rows]
        merged = not any(above and above == below for above, below in pairwise(column))
        if column and column[0] and merged and column.count("") * 2 >= len(column):
            for at, row in enumerate(filled):
                if not row.cells[index]:
                    above = filled[at - 1].cells[index]
                    filled[at] = Row(
                        row.number, [*row.cells[:index], above, *row.cells[index + 1 :]]
                    )
    return filled


def _check_blanks(header: Header, heats: Sequence[Heat]) -> None:
    """One forgotten cell must not split a boat off into a race of its own."""
    parts = [
        (h.race.season, name_key(h.race.fleet), h.race.date, name_key(h.race.label)) for h in heats
    ]
    for at, role in enumerate(RACE_ROLES):
        stated = {part[:at] + part[at + 1 :] for part in parts if part[at]}
        for heat, part in zip(heats, parts, strict=True):
            # An unlabelled race may share its day with a labelled one.
            own_race = role == "race" and len(heat.entries) > 1
            if not part[at] and not own_race and part[:at] + part[at + 1 :] in stated:
                heading = header.cells[header.columns[role]]
                raise UserError("row.blank", row=heat.race.row, heading=heading)


def _by_class_where_needed(header: Header, heats: list[Heat]) -> list[Heat]:
    """Classes that each have a winner are fleets, unless a course joins them on time."""
    untimed = [heat for heat in heats if not all_timed(entry.result for entry in heat.entries)]
    by_class = False
    for heat in heats:
        finishers = [entry.result for entry in heat.entries if entry.result.finished]
        winners, seconds = (
            Counter(r.boat_class for r in finishers if r.place == place) for place in (1, 2)
        )
        if any(count > 1 and seconds[name] > 1 for name, count in winners.items()):
            raise UserError("row.several_winners", row=heat.entries[0].row)
        if len(winners) > 1 and "course" not in header.columns:
            by_class = True
        elif len(winners) > 1 and not all_timed(finishers):
            race = heat.race
            raise UserError(
                "import.classes_need_times", course=race.fleet, race=race.label or race.date
            )
    if by_class:
        split = defaultdict(list)
        for number, heat in enumerate(heats):
            for entry in heat.entries:
                split[number, entry.result.boat_class].append(entry)
        return [
            Heat(replace(heats[n].race, fleet=name, results=[]), found)
            for (n, name), found in split.items()
        ]
    for heat in untimed:
        if len({entry.result.boat_class for entry in heat.entries if entry.result.finished}) > 1:
            # The places run across the classes, so these are only boat types.
            heat.entries = [
                e._replace(result=e.result._replace(boat_class="")) for e in heat.entries
            ]
    return heats
