"""Small simulated series, as a long table or as a Sailwave page."""


def listed(*races, course="Bay", columns="boat,helm,sail"):
    """A race a week from 6 May 2026. Each is "Auk,Ann,1 / Brant,Bo,2", in finishing order."""
    lines = [f"course,date,race,{columns},place"]
    for week, race in enumerate(races):
        for place, row in enumerate(filter(None, race.split(" / ")), 1):
            lines.append(f"{course},2026-05-{6 + 7 * week:02},R{week + 1},{row},{place}")
    return "\n".join(lines)


def _table(kind, rows):
    cells = ("".join(f"<td>{cell}</td>" for cell in row) for row in rows)
    return f"<table class='{kind}'>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"


def series_page(title, races, fleet="Overall", timed=True):
    """`races` maps "R1" or "R1 - 13/05/2026" to {boat: minutes or code}. Without times, a grid."""
    boats = list(dict.fromkeys(boat for results in races.values() for boat in results))
    points = {boat: [] for boat in boats}
    tables = ""
    for heading, results in races.items():
        finishers = sorted((b for b in results if not isinstance(results[b], str)), key=results.get)
        rows = [("Rank", "Boat", "Corrected", "Points")]
        for boat in boats:
            if boat in finishers:
                place = finishers.index(boat) + 1
                points[boat].append((place, f"{place}.0"))
                rows.append((place, boat, f"0:{results[boat]:02}:00", place))
            else:
                points[boat].append(
                    (len(boats) + 1, f"{len(boats) + 1}.0 {results.get(boat, 'DNC')}")
                )
        label, _, date = heading.partition(" - ")
        named = " - ".join(filter(None, (label, fleet, date)))
        tables += f"<h3 class='racetitle'>{named}</h3>{_table('racetable', rows)}"
    nets = {boat: sum(worth for worth, _ in scored) for boat, scored in points.items()}
    grid = [("Rank", "Boat", *(heading.replace(" - ", " ") for heading in races), "Nett")]
    scores = {boat: [worth for worth, _ in scored] for boat, scored in points.items()}
    ranked = sorted(boats, key=lambda b: (nets[b], sorted(scores[b]), scores[b][::-1]))  # rule A8
    for rank, boat in enumerate(ranked, 1):
        grid.append((rank, boat, *(text for _, text in points[boat]), nets[boat]))
    summary = f"<h3 class='summarytitle'>{fleet}</h3>{_table('summarytable', grid)}"
    return f"<html><body><h1>{title}</h1>{summary}{tables if timed else ''}</body></html>"
