"""Recognising a table's headings, and giving each column its role, such as `boat` or `place`."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from bot.names import words
from bot.race_labels import race_number
from bot.readers.labels import split_heading
from bot.text import UserError

# Per role, its headings in order of preference. A column takes the first role that claims it.
_HEADINGS = {
    "season": "season, year, sæson, år",
    "date": "date, race date, dato, sejladsdato, datum, day, dag",
    "race": "race, race local, race no, race number, race name, label, sejlads,"
    " sejlads nr, sejladsnummer, kapsejlads, løb",
    "series": "series, serie, series name",
    "flight": "flight, heat, pulje, start group, startgruppe",
    "course": "bane, fleet, flåde, course, group, gruppe, division, løb",
    "division": "division",
    "class": "class, klasse, løb",
    "boat": "boat name, bådnavn, bådens navn, boat, båd, yacht name, yacht, team name, team,"
    " hold, competitor, deltager, name, navn, båtnamn, båtnavn, bootsname, jacht,"
    " vessel, bateau, barco",
    "helm": "helm name, helm, helmsman, skipper, skipper name, rorsmand, rorgænger,"
    " owner name, owner, ejer, sailor, sejler, deltager, competitor, name, navn, steuermann,"
    " stuurman, rorsman, barreur, sternik, helms name, skippers name, sailor name, sailors,"
    " competitor name, owner skipper, skipper owner, helm owner, owner helm, helm crew",
    "first_name": "first name, given name, forename, fornavn, first, given, fname,"
    " helm first name, helm first, skipper first name, skipper first, sailor first name",
    "last_name": "last name, surname, family name, efternavn, last, family, lname,"
    " helm last name, helm last, helm surname, skipper last name, skipper last,"
    " skipper surname, sailor last name",
    "sail": "sail no, sail number, sail, sail nr, sejlnr, sejlnummer, sejl, segelnummer,"
    " sail num, segelnr, seilnr, zeilnummer, nr żagl",
    "rating": "rating, hcap, handicap, py, mål",
    "type": "type, boat type, bådtype, boat class, design, model",
    "observed": "observed, finished, fuldført",
    "status": "status, code, kode, status code, race status, scoring code, penalty code",
    "place": "corrected place, corrected pos, corrected position, corr place, corr pos,"
    " handicap place, handicap pos, handicap position, hcap place, hcap pos, beregnet placering,"
    " place, pl, pos, position, placing, plac, placering, plads, finish place,"
    " finish position, result, resultat, platz, plaats, plass, miejsce, mce",
    "rank": "rank, series place, series rank, overall place, overall rank, rang,"
    " standing, stilling, series pos, series position, overall pos, overall position,"
    " samlet placering",
    "time": "corrected seconds, beregnet seconds, corrected, corrected time, corr, corr time,"
    " beregnet tid, beregnet, beregnet sekunder, beregnede sekunder, præm tid, præmietid,"
    " korrigeret tid, korrigeret, korr tid, corrected s, cord t, ct",
    "elapsed": "elapsed, elapsed time, elapsd, et, sejlet tid, sejltid, time, tid",
    "start": "start, start time, starttid",
    "finish": "finish, finish time, måltid",
    "points": "points, point, pts, race points, punkte, punten, poäng, poeng, punkty",
    "total": "nett, net, net pts, net points, nett points, nett pts, net total, net score, netto,"
    " series points, series score, sers score, total, total points, total pts, score,"
    " i alt, sum, samlet",
    "gross": "total, total points, total pts, gross, brutto, i alt, sum",
}
_IN_BRACKETS = re.compile(r"\(.*\)|\[.*\]")
_JUST_TIME = ("time", "tid")  # may be elapsed or corrected
# Roles that scorers head with each other's words, such as `Rank` over a race's places.
_ALIKE = ({"place", "rank"}, {"points", "total", "gross"}, {"class", "type", "boat"})
ROLES = tuple(_HEADINGS)
NAME_ROLES = ("boat", "helm", "sail")
RESULT_ROLES = ("place", "rank", "time", "points")
NAMEABLE_ROLES = (
    "season",
    "date",
    "race",
    "course",
    "series",
    "flight",
    "class",
    *NAME_ROLES,
    "status",
    "place",
    "time",
    "points",
    "ignore",
)


@lru_cache(maxsize=8192)
def heading_key(heading: str) -> str:
    """Return a heading without case, accents, spaces or punctuation, to compare spellings by."""
    return "".join(words(heading)) or heading


def _bare_key(heading: str) -> str:
    """Return the `heading_key` of a heading without its bracketed part: `Time (s)` gives `time`."""
    return heading_key(_IN_BRACKETS.sub("", heading))


_KEYS = {
    role: [heading_key(name) for name in names.split(",")] for role, names in _HEADINGS.items()
}
NAME_KEYS = frozenset(key for role in (*NAME_ROLES, "last_name") for key in _KEYS[role])


def could_mean(heading: str, role: str) -> bool:
    """Return whether scorers use this heading for `role`, or for a role much like it."""
    alike = next((roles for roles in _ALIKE if role in roles), {role})
    key = _bare_key(heading)
    is_a_bare_time = role == "time" and key in _JUST_TIME
    return is_a_bare_time or any(key in _KEYS[similar] for similar in alike)


def read_named_columns(pairs: Sequence[str]) -> dict[str, str]:
    """Return the role of each heading, by `heading_key`, from the admin's `Heading=role` pairs.

    A known heading may stand for its role, as in `Jolle=Båd`. Raises `UserError` for a pair that
    cannot be read.
    """
    named = {}
    for pair in pairs:
        heading, _, word = pair.rpartition("=")
        key = heading_key(word)
        role = key if key in NAMEABLE_ROLES else next((r for r in ROLES if key in _KEYS[r]), None)
        if not heading.strip() or not role:
            raise UserError("file.bad_column", value=pair, roles=NAMEABLE_ROLES)
        named[heading_key(heading)] = role
    return named


@dataclass
class Header:
    """A table's row of headings, and the role of each column."""

    cells: Sequence[str]
    columns: dict[str, int]  # by role
    races: dict[int, tuple[str, str]]  # a grid's race columns: label and date
    named: frozenset[str] = frozenset()  # roles that the admin gave, which no cell overrules
    asides: list[int] = field(default_factory=list)  # columns of remarks, which may hold a code
    ticks: dict[int, str] = field(default_factory=dict)  # columns headed by a code, with that code
    categories: frozenset[str] = frozenset()  # words under Status that are no codes
    # For a race with a column of places beside its points: the places' column, by the points'.
    places_beside: dict[int, int] = field(default_factory=dict)

    @property
    def is_long(self) -> bool:
        """Return whether the table has a row per boat and race, with a race or date column."""
        return len(self.races) < 2 and bool({"race", "date"} & self.columns.keys())

    @property
    def is_grid(self) -> bool:
        """Return whether the table has a row per boat and a column per race."""
        return len(self.races) > 1 or (
            bool(self.races) and not {"race", "date", "time"} & self.columns.keys()
        )

    @property
    def is_one_race(self) -> bool:
        """Return whether the table holds a single race, with no column to say which race it is."""
        return not self.is_long and not self.is_grid

    @property
    def has_names(self) -> bool:
        """Return whether there is a column for the boat's name, its helm or its sail number."""
        return any(role in self.columns for role in NAME_ROLES)

    @property
    def usable(self) -> bool:
        """Return whether there are columns both for who the boat is and for its result."""
        return self.has_names and (
            self.is_grid or any(role in self.columns for role in RESULT_ROLES)
        )

    @property
    def likely(self) -> bool:
        """Return whether this row is probably the header of a table of results.

        It is if it is `usable`, or if it has a column of names and at least two unknown headings,
        such as `Week 1`, that may turn out to be races.
        """
        numbered = sum(any(map(str.isdigit, self.cells[at])) for at in self.unused)
        before_total = sum(at < self.columns.get("total", 0) for at in self.unused)
        return self.usable or (self.has_names and max(numbered, before_total) > 1)

    @property
    def unused(self) -> list[int]:
        """Return the indexes of the columns that have been given no meaning."""
        races = self.races if self.is_grid else ()
        used = {*self.columns.values(), *self.asides, *self.ticks, *races}
        used.update(self.places_beside.values())
        return [index for index in range(len(self.cells)) if index not in used]

    def not_understood(self) -> UserError:
        """Return the error that tells the admin why these headings give no boats with results."""
        if self.has_names and "elapsed" in self.columns:
            return UserError("file.only_elapsed", heading=self.cells[self.columns["elapsed"]][:30])
        return UserError("file.no_header", headings=[cell[:30] for cell in self.cells if cell][:12])

    def without(self, *roles: str) -> "Header":
        """Return a copy of the header in which no column has any of these roles."""
        columns = {role: at for role, at in self.columns.items() if role not in roles}
        return replace(self, columns=columns, asides=list(self.asides), ticks=dict(self.ticks))

    def as_one_scoring(self) -> "Header":
        """Return a copy of the header in which no column splits the table into fleets or series.

        A program such as Sailwave has already ranked its table as one fleet, so a column such as
        `Division` only describes the boats. A column keeps its meaning if the admin gave it that.
        """
        splitting = {"course", "division", "flight", "series", "season"} - self.named
        header = self.without("class", *splitting)
        if "class" in self.named:
            header.columns["class"] = self.columns["class"]
        elif "class" in self.columns:
            header.columns.setdefault("type", self.columns["class"])
        return header

    def key(self, role: str) -> str:
        """Return the `heading_key` of the column that has this role, or "" if there is none."""
        return heading_key(self.cells[self.columns[role]]) if role in self.columns else ""

    def cell(self, row: Sequence[str], role: str) -> str:
        """Return the row's cell in the column that has this role, or "" if there is none."""
        index = self.columns.get(role)
        return row[index] if index is not None and index < len(row) else ""


def read_header(cells: Sequence[str], named: Mapping[str, str]) -> Header:
    """Return the header that a row of headings makes, with a role for each heading that is known.

    `named` holds the roles that the admin has given, by `heading_key`, and these come first.
    """
    columns = {}
    free = defaultdict(list)  # the columns without a role yet, by heading key
    for at, cell in enumerate(cells):
        if cell and heading_key(cell) in named:
            columns[named[heading_key(cell)]] = at
        elif cell:
            free[_bare_key(cell)].append(at)
    header = Header(cells, columns, {}, named=frozenset(columns))
    for role in ROLES:
        key = next((key for key in _KEYS[role] if free.get(key)), None)
        if key and role not in columns:
            columns[role] = free[key].pop(0)
    _settle_two_part_names(header)
    if header.key("elapsed") in _JUST_TIME and not header.usable and "rating" not in columns:
        columns["time"] = columns.pop("elapsed")  # the only result, and no handicap to apply
    if header.key("total") == "score" and header.is_long and not header.usable:
        columns["points"] = columns.pop("total")
    others = sorted(at for found in free.values() for at in found)
    header.races = _race_columns({at: cells[at] for at in others})
    return header


def _settle_two_part_names(header: Header) -> None:
    """Make the column of last names the helm's column, unless the header already has one for helms.

    `Last` or `Family` counts as a name only beside a first name: alone it may be the last race.
    """
    is_a_name = "first_name" in header.columns or header.key("last_name") not in ("last", "family")
    last_name = header.columns.pop("last_name", None)
    if last_name is not None and is_a_name and "helm" not in header.columns:
        header.columns["helm"] = last_name
    else:
        header.columns.pop("first_name", None)


def _race_columns(headings: Mapping[int, str]) -> dict[int, tuple[str, str]]:
    """Return the label and date of each column that is headed like a race, by its index."""
    split = {index: split_heading(heading) for index, heading in headings.items()}
    races = {
        index: (label, date)
        for index, (label, date) in split.items()
        if date or (race_number(label) is not None and not label.isdecimal())
    }
    numbered = {index: race for index, race in split.items() if race[0].isdecimal()}
    # Bare numbers are races only where nothing else is, and only counting up or down.
    numbers = [int(label) for label, _ in numbered.values() if len(label) < 4]
    counting = sorted(set(numbers))
    if races or len(numbers) < 2 or numbers not in (counting, counting[::-1]):
        return races
    return numbered
