"""A published series page as it would have looked after its first few races."""

import re

from selectolax.lexbor import LexborHTMLParser

from bot.readers import decode

_RACE_HEADING = re.compile(r"R\d+$|\d+/\d+/\d+")


def edition(page, sailed):
    """Its later races are cut from the summaries, and their tables removed. None if it has none."""
    tree = LexborHTMLParser(decode(page.read_bytes()))
    later = set()
    for table in tree.css("table:not([id]):not(.racetable)"):
        rows = [row.css("th, td") for row in table.css("tr")]
        headings = [cell.text(separator=" ").strip() for cell in rows[0]] if rows else []
        races = [at for at, heading in enumerate(headings) if _RACE_HEADING.match(heading)]
        later.update(headings[at].split()[0] for at in races[sailed:])
        for cells in (*rows, table.css("col")):
            for cell in [cells[at] for at in races[sailed:] if at < len(cells)]:
                cell.decompose()
    for title in tree.css("h3.racetitle, table[id] caption"):
        if title.text(strip=True).replace("Race ", "R", 1).split()[0] in later:
            _remove_race(title)
    return tree.html.encode("utf-8-sig") if later else None


def _remove_race(title):
    if title.tag == "caption":
        title.parent.decompose()
        return
    table = title.next
    while table.tag != "table":
        table = table.next
    table.decompose()
    title.decompose()


def editions(page, step=2):
    """Each in turn, ending with the page itself."""
    sailed = step
    while earlier := edition(page, sailed):
        yield earlier
        sailed += step
    yield page.read_bytes()
