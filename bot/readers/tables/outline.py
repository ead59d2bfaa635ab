"""The series, fleet and race of each block, by the titles above it.

A title holds for every block under it, until another of its kind replaces it. Most titles show
their kind, as `Race 3` and `Gold Fleet` do. One such as `Lasers` counts only where it is needed
to tell two blocks apart, and then their boats show what it names.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import takewhile
from string import digits
from typing import Literal

from bot.race_labels import race_number
from bot.readers.headings import Header
from bot.readers.tables.blocks import Block
from bot.readers.titles import (
    BOILERPLATE,
    PRIZE_WORD,
    SERIES_WORD,
    TIME_OF_YEAR,
    Titled,
    read_title,
    series_title,
    split_fleet,
    stated_discards,
    title_alone,
    title_parts,
)

Kind = Literal["series", "fleet", "label", "date"]
Facts = dict[Kind, str]  # in the order in which the titles state them

# What stops holding when a title is replaced. A new series ends the fleet, race and date that were
# named under the old one, and a new race ends the old race's date.
_ENDS: dict[Kind, set[Kind]] = {"series": {"fleet", "label", "date"}, "label": {"date"}}


def titles_of(block: Block, several: bool) -> list[str]:
    """Return a table's titles, without lines such as `Results as of ...` that name nothing.

    If `several` says that the file has several tables, the sheet's name counts as the first title.
    """
    titles = [title for title in block.titles if not BOILERPLATE.search(title)]
    return [block.sheet, *titles] if several and block.sheet else titles


def outline(blocks: Sequence[Block], page_headings: Sequence[str]) -> list[Titled]:
    """Return the series, fleet, race and date of each block, as the titles above it give them.

    `page_headings` are a web page's top headings, which may name the series.
    """
    titles = []
    for at, block in enumerate(blocks):
        opens_its_sheet = at == 0 or block.sheet != blocks[at - 1].sheet
        texts = titles_of(block, several=opens_its_sheet and len(blocks) > 1)
        titles.append([read_title(text) for text in texts])
    kinds = _kinds_of_plain_names(blocks, titles, _in_force(blocks, titles, {}))
    found = [
        Titled(
            facts.get("fleet", ""),
            facts.get("series", ""),
            facts.get("label", ""),
            facts.get("date", ""),
            start=next((title.start for title in reversed(own) if title.start), None),
            discards=stated_discards(block.titles),
        )
        for block, own, facts in zip(blocks, titles, _in_force(blocks, titles, kinds), strict=True)
    ]
    _drop_races_names_from_fleets(blocks, found)
    _name_the_series(blocks, found, page_headings)
    return found


def _drop_races_names_from_fleets(blocks: Sequence[Block], found: Sequence[Titled]) -> None:
    """Shorten a race's fleet from `Gibney Prize - Gold Fleet` to `Gold Fleet`, in `found`.

    That is done only if the file has a grid for `Gold Fleet`, and none for the longer name.
    """
    pairs = zip(blocks, found, strict=True)
    grids = {titled.fleet for block, titled in pairs if block.header.is_grid}
    for titled in found:
        if titled.fleet not in grids:
            titled.fleet = next((p for p in title_parts(titled.fleet) if p in grids), titled.fleet)


def _in_force(
    blocks: Sequence[Block], titles: Sequence[Sequence[Titled]], kinds: Mapping[str, Kind]
) -> list[Facts]:
    """Return each block's series, fleet, race and date, from its own titles and earlier blocks'.

    `titles` has each block's own titles. `kinds` says what plain names such as `Lasers` stand for.
    """
    found: list[Facts] = []
    for at, block in enumerate(blocks):
        earlier: Facts = {}
        if at and block.sheet == blocks[at - 1].sheet:
            earlier = dict(found[-1])
            if block.header.is_grid and not blocks[at - 1].header.is_grid:
                earlier.pop("fleet", None)  # it may sum up the races of every fleet above
        own = _own_facts(block, titles[at], kinds)
        found.append(_still_holding(earlier, own) | own)
    return found


def _still_holding(earlier: Facts, own: Facts) -> Facts:
    """Return the facts from earlier titles that still apply to a table whose titles state `own`.

    The fleet still applies under a new race's title, for example, but the last race's date does
    not.
    """
    ended: set[Kind] = set()
    holding: Facts = {}
    for kind, value in earlier.items():
        if kind not in ended:
            holding[kind] = value
        if own.get(kind, value) != value:
            ended |= _ENDS.get(kind, set())
    if "date" in own and own["date"] != earlier.get("date"):
        holding.pop("label", None)  # another day's race is another race
    if "label" in own and "label" not in earlier:
        holding.pop("date", None)  # it stood for a race that has no number
    return holding


def _own_facts(block: Block, titles: Sequence[Titled], kinds: Mapping[str, Kind]) -> Facts:
    """Return the series, fleet, race and date that a block's own titles state.

    `kinds` says what plain names such as `Lasers` stand for.
    """
    one_race = block.header.is_one_race
    numbered = any(title.label for title in titles)
    facts: Facts = {}
    for title in titles:
        if title.name in kinds:
            facts[kinds[title.name]] = title.name
        elif title.series and facts.get("series") not in kinds:
            # `Commodore's Cup` over one race is that evening's prize, unless the races are numbered
            # and have no other series.
            is_prize = one_race and PRIZE_WORD.search(title.series)
            if not is_prize or (numbered and "series" not in facts):
                facts["series"] = title.series
        if title.fleet:
            facts["fleet"] = title.fleet
        if title.label and one_race:
            if title.label.rstrip(digits) == facts.get("label", "?").rstrip(digits):
                facts = _still_holding(facts, {"label": title.label})  # that race has no table
            facts["label"] = title.label
        # Over several races, `Standings 13 May` is not the day on which they were sailed.
        if title.date and (one_race or not title.name):
            facts["date"] = title.date
    return facts


def _kinds_of_plain_names(
    blocks: Sequence[Block], titles: Sequence[Sequence[Titled]], facts: Sequence[Facts]
) -> dict[str, Kind]:
    """Return what titles such as `Lasers` name: {"Lasers": "fleet", "Autumn": "series"}.

    These titles have no word such as Fleet to say what they are. Only those are returned that tell
    apart tables that would otherwise be the same race. Over different boats such a title is a
    fleet. Over the same boats it is a series, a race, or a fleet under another handicap. `titles`
    and `facts` have, for each table in `blocks`, its titles and the race and date that they give.
    """
    by_race = defaultdict(list)
    for at, block in enumerate(blocks):
        race = facts[at].get("label") or facts[at].get("date")
        by_race["every race" if block.header.is_grid else race].append(at)
    uses = Counter(title.name for own in titles for title in own)
    fleets = _names_with_own_boats(blocks, titles, facts, uses)
    kinds: dict[str, Kind] = dict.fromkeys(fleets, "fleet")
    grids_on_day = Counter(day for block in blocks for day in _days(block))
    numbers_run_on = _numbers_run_across_days(facts)
    for rivals in by_race.values():
        boats = {at: blocks[at].boats() for at in rivals}
        blocks_with_boat = Counter(boat for own in boats.values() for boat in own)
        blocks_on_date = Counter(facts[at].get("date") for at in rivals)
        common = set.intersection(*({title.name for title in titles[at]} for at in rivals))
        among_rivals = Counter(title.name for at in rivals for title in titles[at])
        for at in rivals:
            own = [title.name for title in titles[at] if title.name and title.name not in common]
            # A fleet's name comes again in other races, and a remark under it does not.
            own = [name for name in own if uses[name] > among_rivals[name] == 1] or own
            if not own:
                continue
            kind: Kind | None = "fleet"
            shared = sum(blocks_with_boat[boat] > 1 for boat in boats[at])
            if shared * 2 > len(boats[at]) or (shared and TIME_OF_YEAR.search(own[-1])):
                shares_its_date = blocks_on_date[facts[at].get("date")] > 1
                kind = _kind_for_same_boats(own[-1], blocks[at].header, facts[at], shares_its_date)
                if numbers_run_on and not shares_its_date and _heads_races(own[-1], titles[at]):
                    kind = "series"  # the numbers start again under it
                if _has_days_of_its_own(blocks[at], grids_on_day):
                    kind = "series"  # and no other scoring of the same races
            if kind and not (kind == "fleet" and any(title.fleet for title in titles[at])):
                kinds[own[-1]] = kind
    return kinds


def _names_with_own_boats(
    blocks: Sequence[Block],
    titles: Sequence[Sequence[Titled]],
    facts: Sequence[Facts],
    uses: Mapping[str, int],
) -> list[str]:
    """Return the plain titles, such as `Lasers`, that are fleets because each has its own boats.

    It is empty unless there are at least two, and none shares most of its boats with the others.
    `uses` counts how often each title occurs in the file.
    """
    boats: dict[str, set[str]] = defaultdict(set)
    name = ""
    for block, own, known in zip(blocks, titles, facts, strict=True):
        # What stands under one race's title, and nowhere else, is a remark on that race.
        above = list(takewhile(lambda title: not title.names_a_race, own))
        names = above + [title for title in own[len(above) :] if uses[title.name] > 1]
        plain = [t.name for t in names if t.name and not (t.series or t.names_a_race)]
        name = plain[-1] if plain else name
        if name and not block.header.is_grid and "fleet" not in known:
            boats[name] |= block.boats()
    names_with_boat = Counter(boat for own in boats.values() for boat in own)
    is_shared = (sum(names_with_boat[b] > 1 for b in own) * 2 > len(own) for own in boats.values())
    return list(boats) if len(boats) > 1 and not any(is_shared) else []


def _days(block: Block) -> set[str]:
    """Return the dates in the headings of a grid's race columns, as written."""
    return {date for _, date in block.header.races.values() if date}


def _has_days_of_its_own(block: Block, grids_on_day: Counter[str]) -> bool:
    """Return whether the block is one of several dated grids, and shares no date with the others.

    `grids_on_day` counts the grids that have each date.
    """
    days = _days(block)
    return 0 < len(days) < len(grids_on_day) and all(grids_on_day[day] == 1 for day in days)


def _numbers_run_across_days(facts: Sequence[Facts]) -> bool:
    """Return whether race numbers run on from day to day, as shown by a day that has no race 1."""
    days = defaultdict(set)
    for known in facts:
        if "date" in known and "label" in known:
            days[known["date"]].add(race_number(known["label"]))
    return any(1 not in numbers for numbers in days.values())


def _heads_races(name: str, titles: Sequence[Titled]) -> bool:
    """Return whether `name` stands alone above a numbered race, and no title names a series."""
    stands_alone = not any(title.names_a_race for title in titles if title.name == name)
    return stands_alone and any(t.label for t in titles) and not any(t.series for t in titles)


def _kind_for_same_boats(
    name: str, header: Header, facts: Facts, shares_its_date: bool
) -> Kind | None:
    """Return what the title `name` means, when another table has the same race and the same boats.

    The answer is "label" for a race's name, "series" for a title such as `Autumn`, or "fleet" for
    `IRC` beside `ECHO`. It is None if the title is not needed, as when the dates already tell the
    tables apart. `facts` are the series, race and date known for this table.
    """
    if name == facts.get("series") or not (shares_its_date or header.is_grid):
        return None
    if header.is_one_race and "label" not in facts:
        return "label"
    if SERIES_WORD.search(name) or TIME_OF_YEAR.search(name):
        return "series"
    return None if header.is_long else "fleet"  # another scoring, such as IRC beside ECHO


def _first_title(block: Block, titled: Titled, fleets: set[str]) -> list[str]:
    """Return a list of the block's first title, if it can be the series' name, or an empty list.

    It can be if it stands over a grid or over numbered races, and is not one of `fleets`.
    """
    titles = [title for title in titles_of(block, several=False) if title not in fleets]
    if not titles:
        return []
    first = read_title(titles[0])
    heads_races = titled.label not in ("", first.name) and first.name and not first.names_a_race
    return [split_fleet(titles[0])[0]] if block.header.is_grid or heads_races else []


def _name_the_series(
    blocks: Sequence[Block], found: Sequence[Titled], page_headings: Sequence[str]
) -> None:
    """Set the series' full name in each of `found`, which has one item for each block.

    The name is the page's heading or the block's title that has a word such as Series. If none has,
    it is the page's headings, or else the file's first title.
    """
    fleets = {titled.fleet for titled in found}
    several = len({titled.series for titled in found} - {""}) > 1
    headings = [split_fleet(text)[0] for text in page_headings if text not in fleets]
    headings_name_it = any(map(SERIES_WORD.search, headings))
    first_title = _first_title(blocks[0], found[0], fleets)
    for block, titled in zip(blocks, found, strict=True):
        if titled.series and (several or block.header.is_long):
            lines = [titled.series]
        elif titled.series and not headings_name_it:
            lines = [*headings, titled.series]
        elif not block.header.is_long:
            lines = headings if series_title(headings) else first_title
        else:
            continue
        titled.series = series_title(title_alone(lines))
