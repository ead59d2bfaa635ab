"""Large clubs, and small files that are costly to read. inputs.py FOLDER writes them there."""

import datetime as dt
import io
import sys
import zipfile
from itertools import product
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import openpyxl

HEADINGS = "course,date,race,boat,place"
LAST_SEASON = 2025
ONE_RACE = [HEADINGS, *(f"Bay,2026-05-06,R1,{boat},{n}" for n, boat in enumerate("ABC", 1))]


def simulated(courses, seasons, races, fleet, starters):
    """Lines of results. Each season, the longest-serving 15% of a fleet give way to new boats."""
    dice = np.random.default_rng(15)
    newcomers = fleet * 15 // 100
    for course in range(courses):
        skill = dice.normal(size=fleet + newcomers * seasons)
        for past in range(seasons):
            opening = dt.date(LAST_SEASON - seasons + 1 + past, 3, 1)
            for race in range(races):
                boats = past * newcomers + dice.choice(fleet, starters, replace=False)
                order = boats[np.argsort(skill[boats] + dice.normal(size=starters))]
                start = f"F{course},{opening + dt.timedelta(days=3 * race)},R{race + 1}"
                yield from (f"{start},DEN {course + 1}{b:04},{n}" for n, b in enumerate(order, 1))


def undated(courses, races):
    """One season's races with no dates, of 12 of the same 20 boats on every course."""
    dice = np.random.default_rng(18)
    for course, race in product(range(courses), range(races)):
        order = dice.choice(20, 12, replace=False)
        start = f"F{course},{LAST_SEASON},R{race + 1}"
        yield from (f"{start},DEN 1{boat:04},{n}" for n, boat in enumerate(order, 1))


def misspelt(courses, fleet):
    """Three races on each course. In the last, every boat's name has lost a letter."""
    dice = np.random.default_rng(18)
    for course in range(courses):
        names = ["".join(dice.choice(list(ascii_lowercase), 12)).title() for _ in range(fleet)]
        for day, spelt in enumerate((names, names, [name[:5] + name[6:] for name in names]), 1):
            start = f"F{course},{LAST_SEASON}-05-{7 * day:02},R{day}"
            yield from (f"{start},{boat},{n}" for n, boat in enumerate(dice.permutation(spelt), 1))


def as_csv(*lines):
    return "".join(f"{line}\n" for line in lines).encode()


def far_cell_ods():
    """One race, and a note 90,000 rows down and 1,000 columns across."""

    def row(cells, before=""):
        filled = (
            f'<t:table-cell o:value-type="string"><x:p>{c}</x:p></t:table-cell>' for c in cells
        )
        return f"<t:table-row>{before}{''.join(filled)}</t:table-row>"

    table = "".join(row(line.split(",")) for line in ONE_RACE)
    table += '<t:table-row t:number-rows-repeated="90000"><t:table-cell/></t:table-row>'
    table += row(["note"], '<t:table-cell t:number-columns-repeated="1000"/>')
    content = (
        "<o:document-content><o:body><o:spreadsheet>"
        f'<t:table t:name="Results">{table}</t:table>'
        "</o:spreadsheet></o:body></o:document-content>"
    )
    prefixes = {"o": "office", "t": "table", "x": "text"}
    for short, name in prefixes.items():
        for before in "</ ":
            content = content.replace(f"{before}{short}:", f"{before}{name}:")
    urn = "urn:oasis:names:tc:opendocument:xmlns"
    declared = "".join(f' xmlns:{name}="{urn}:{name}:1.0"' for name in prefixes.values())
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", content.replace(">", f"{declared}>", 1))
    return file.getvalue()


def far_cells_xlsx():
    """One race, and ten more sheets with one far cell each."""
    workbook = openpyxl.Workbook()
    for line in ONE_RACE:
        workbook.active.append(line.split(","))
    for _ in range(10):
        workbook.create_sheet().cell(199_000, 30, "note")
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


FILES = {
    "large-club.csv": lambda: as_csv(HEADINGS, *simulated(10, 10, 60, 40, 30)),
    "large-fleet.csv": lambda: as_csv(HEADINGS, *simulated(1, 1, 60, 500, 500)),
    "many-boats.csv": lambda: as_csv(HEADINGS, *simulated(10, 1, 6, 500, 500)),
    "undated.csv": lambda: as_csv("course,season,race,boat,place", *undated(2, 1200)),
    "duplicates.csv": lambda: as_csv(HEADINGS, *misspelt(10, 250)),
    "far-cell.ods": far_cell_ods,
    "far-cells.xlsx": far_cells_xlsx,
    "blank-lines.csv": lambda: as_csv(*[""] * 100_000, *ONE_RACE),
    "wide-header.csv": lambda: as_csv(HEADINGS + "," * 3000, *simulated(10, 5, 100, 20, 20)),
}
COSTLY = ("far-cell.ods", "far-cells.xlsx", "blank-lines.csv", "wide-header.csv", "many-boats.csv")


def written(folder, name):
    """The file of that name in the folder, which is written if it is not there."""
    path = Path(folder, name)
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(FILES[name]())
    return path


if __name__ == "__main__":
    for name in FILES:
        written(sys.argv[1], name)
