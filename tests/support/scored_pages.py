"""Simulated Sailwave summaries with ties and discards, scored by hand under Appendix A."""

from statistics import fmean

from tests.support.samples import page_of, sailwave_table


def scored_page(title, fleets, discards=0):
    """`fleets` maps each scoring's name to its races, as `series_page` takes them."""
    return page_of(
        *(_summary(fleet, races, discards) for fleet, races in fleets.items()),
        head=f"<h1>{title}</h1>",
    )


def _summary(fleet, races, discards):
    boats = list(dict.fromkeys(boat for results in races.values() for boat in results))
    points = {boat: [_points(boat, race, len(boats)) for race in races.values()] for boat in boats}
    counted = {boat: sorted(points[boat])[: len(races) - discards] for boat in boats}
    merit = {boat: (sum(counted[boat]), counted[boat], points[boat][::-1]) for boat in boats}
    rows = [f"Rank,Boat,{','.join(heading.replace(' - ', ' ') for heading in races)},Total,Nett"]
    for boat in sorted(boats, key=merit.get):
        rank = 1 + sum(other < merit[boat] for other in merit.values())
        worst = sorted(range(len(races)), key=lambda at: -points[boat][at])[:discards]
        cells = []
        for at, race in enumerate(races.values()):
            result = race.get(boat, "DNC")
            cell = f"{points[boat][at]:.1f} {result if isinstance(result, str) else ''}".strip()
            cells.append(f"({cell})" if at in worst else cell)
        rows.append(f"{rank},{boat},{','.join(cells)},{sum(points[boat])},{sum(counted[boat])}")
    columns = f"rank boat {'race ' * len(races)} total nett"
    caption = f"Sailed: {len(races)}, Discards: {discards}"
    return sailwave_table("summary", fleet, columns, rows, caption)


def _points(boat, race, entries):
    times = sorted(result for result in race.values() if not isinstance(result, str))
    places = [place for place, time in enumerate(times, start=1) if time == race.get(boat)]
    return fmean(places) if places else entries + 1.0
