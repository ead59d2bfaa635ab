"""Simulated files in the publishers' layouts."""

import json


def class_payload(name, races, timed=True):
    """Manage2Sail JSON from {date: {boat: seconds or code}}."""
    infos = [
        {
            "RaceId": f"{name}-{n}",
            "RaceIndex": n,
            "RaceName": f"R{n}",
            "StartDate": f"{day}T00:00:00",
        }
        for n, day in enumerate(races, 1)
    ]
    entries = {}
    for info, results in zip(infos, races.values(), strict=True):
        times = sorted(value for value in results.values() if not isinstance(value, str))
        for boat, value in results.items():
            scored = (
                {"RaceStatusCode": value}
                if isinstance(value, str)
                else {"Rank": times.index(value) + 1, "CorrectedTimeMs": value * 1000 * timed}
            )
            entries.setdefault(boat, [{}]).append(
                {
                    "RaceId": info["RaceId"],
                    "OverallRaceIndex": info["RaceIndex"],
                    "Points": "1.0",
                    **scored,
                }
            )
    results = [{"TeamName": boat, "EntryRaceResults": found} for boat, found in entries.items()]
    return {"RegattaName": name, "RaceInfos": infos[::-1], "EntryResults": results}


def class_file(name, races, timed=True):
    return json.dumps(class_payload(name, races, timed))


def _table(attributes, rows, caption=""):
    return (
        f"<table {attributes}>{caption}"
        + "".join(f"<tr><td>{'</td><td>'.join(row.split(','))}</td></tr>" for row in rows)
        + "</table>"
    )


def sailwave_page(races):
    """From {title: rows}, with headings only and no column classes."""
    tables = (
        f"<h3 class='racetitle'>{title}</h3>"
        + _table("class='racetable'", ["Rank,Boat,Place,Points", *rows])
        for title, rows in races.items()
    )
    return f"<html><body><h1>Summer 2026</h1>{''.join(tables)}</body></html>"


def halsail_page(rows):
    overall = _table(
        "", ["Rank,Name"], "<caption>Class 'Cruisers', series 'A', Overall Results</caption>"
    )
    race = _table(
        "id='race7'",
        ["Place,Sail number,Name,Corrected", *rows],
        "<caption>Race 1 (provisional) 23/06/2026 19:00:00</caption>",
    )
    return f"<html><body>{overall}{race}</body></html>"


def grid_page(heading, rows, above=""):
    """A page of no known program, from rows of comma-separated cells."""
    return f"<html><body><h1>{heading}</h1>{above}{_table('', rows)}</body></html>"


def sailwave_table(kind, title, columns, rows, caption=""):
    """A `race` or `summary` table with column classes. With no `kind`, as in version 2.02."""
    cols = "".join(f"<col class='{name}' />" for name in columns.split())
    heading = f"<h3 class='{kind and f'{kind}title'}'>{title}</h3>"
    table = _table(f"class='{kind and f'{kind}table'}'", rows, f"<colgroup>{cols}</colgroup>")
    return f"{heading}<div class='caption'>{caption}</div>{table}"


def page_of(*tables, head="<h1>Summer 2026</h1>"):
    return f"<html><body>{head}{''.join(tables)}</body></html>"
