"""Simulated pages in Sail Scoring's layout."""

import datetime as dt


def _table(kind, columns, headings, rows):
    cols = "".join(f'<col class="{name}" />' for name in columns)
    head = "".join(f"<th>{heading}</th>" for heading in headings)
    body = "".join(f"<tr><td>{'</td><td>'.join(map(str, row))}</td></tr>" for row in rows)
    return (
        f'<div class="tablewrap"><table class="{kind}table"><colgroup>{cols}</colgroup>'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def _day(number):
    return dt.date(2026, 5, 6) + dt.timedelta(weeks=number - 1)


def _summary(orders):
    places = {boat: [order.index(boat) + 1 for order in orders] for boat in orders[0]}
    rows = [
        [rank, boat, *(f'{p}.0<span class="rating">0.950</span>' for p in own), sum(own)]
        for rank, (boat, own) in enumerate(sorted(places.items(), key=lambda x: sum(x[1])), 1)
    ]
    races = [
        f'R{number}<span class="racedate">{_day(number).day} {_day(number):%b}</span>'
        for number in range(1, len(orders) + 1)
    ]
    columns = ["rank", "boatname", *["race"] * len(orders), "total"]
    return _table("summary", columns, ["Rank", "Boat", *races, "Total"], rows)


def _races(orders):
    return "".join(
        f'<h3 class="racetitle">R{number}&nbsp;&mdash;&nbsp;{_day(number):%d %b %Y}'
        " &mdash; Start: 19:00:00</h3>"
        + _table(
            "race",
            ["rank", "boatname", "ct", "points"],
            ["Rank", "Boat", "CT", "Points"],
            [[place, boat, f"1:0{place}:00", place] for place, boat in enumerate(order, 1)],
        )
        for number, order in enumerate(orders, 1)
    )


def sail_scoring_page(fleets, with_races=True):
    """A page from {fleet: weekly orders such as "Auk Tern"}. Two fleets make a combined page."""
    orders = {fleet: [order.split() for order in races] for fleet, races in fleets.items()}
    is_combined = len(fleets) > 1
    body = "<h2>All fleets</h2>" if is_combined else ""
    body += "".join(f"<h2>{fleet}</h2>{_summary(races)}" for fleet, races in orders.items())
    if with_races:
        for fleet, races in orders.items():
            body += f"<h2>{fleet} &mdash; race results</h2>" if is_combined else ""
            body += _races(races)
    return (
        '<!doctype html><html><head><meta name="description" content="sail scoring results">'
        '</head><body><table class="headertable"><tr><td></td>'
        "<td><h1>Summer Series 2026</h1><h2>Bay Yacht Club</h2></td></tr></table>"
        f"{body}</body></html>"
    )
