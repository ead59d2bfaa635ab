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
)

Kind = Literal["series", "fleet", "label", "date"]
Facts = dict[Kind, str]  # in the order in which the titles state them

# What a title ends, if that was stated under the title which it replaces.
_ENDS: dict[Kind, set[Kind]] = {"series": {"fleet", "label", "date"}, "label": {"date"}}


def titles_of(block: Block, several: bool) -> list[str]:
    """The titles that may name something. Among several blocks, a sheet's name is one."""
    titles = [title for title in block.titles if not BOILERPLATE.search(title)]
    return [block.sheet, *titles] if several and block.sheet else titles


def outline(blocks: Sequence[Block], page_headings: Sequence[str]) -> list[Titled]:
    """What holds for each block. `page_headings` name the series, if the file is a web page."""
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
    _name_the_series(blocks, found, page_headings)
    return found


def _in_force(
    blocks: Sequence[Block], titles: Sequence[Sequence[Titled]], kinds: Mapping[str, Kind]
) -> list[Facts]:
    """For each block, what its own titles state and what still holds from earlier ones."""
    found: list[Facts] = []
    for at, block in enumerate(blocks):
        earlier: Facts = {}
        if at and block.sheet == blocks[at - 1].sheet:
            earlier = dict(found[-1])
            if block.header.is_grid and not blocks[at - 1].header.is_grid:
                earlier.pop("fleet", None)  # it may sum up the races of every fleet above
        own = _stated(block, titles[at], kinds)
        found.append(_still_holding(earlier, own) | own)
    return found


def _still_holding(earlier: Facts, own: Facts) -> Facts:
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


def _stated(block: Block, titles: Sequence[Titled], kinds: Mapping[str, Kind]) -> Facts:
    """What a block's own titles state. `kinds` says what their plain names are."""
    one_race = block.header.is_one_race
    numbered = any(title.label for title in titles)
    facts: Facts = {}
    for title in titles:
        if title.name in kinds:
            facts[kinds[title.name]] = title.name
        elif title.series and facts.get("series") not in kinds:
            is_prize_for_one_race = one_race and not numbered and PRIZE_WORD.search(title.series)
            if not is_prize_for_one_race:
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
    """What the names are that tell apart rivals: blocks that seem to hold the same races."""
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
    """The plain names over runs of races, if each has other boats, on whatever days they sail."""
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
    """The dates over a grid's columns, as written."""
    return {date for _, date in block.header.races.values() if date}


def _has_days_of_its_own(block: Block, grids_on_day: Counter[str]) -> bool:
    """Whether it is one of several dated grids, and no other has any of its days."""
    days = _days(block)
    return 0 < len(days) < len(grids_on_day) and all(grids_on_day[day] == 1 for day in days)


def _numbers_run_across_days(facts: Sequence[Facts]) -> bool:
    """Whether races are numbered through a series, so that some day has no race 1."""
    days = defaultdict(set)
    for each in facts:
        if "date" in each and "label" in each:
            days[each["date"]].add(race_number(each["label"]))
    return any(1 not in numbers for numbers in days.values())


def _heads_races(name: str, titles: Sequence[Titled]) -> bool:
    """Whether the name has a line to itself over a numbered race, and no title names a series."""
    stands_alone = not any(title.names_a_race for title in titles if title.name == name)
    return stands_alone and any(t.label for t in titles) and not any(t.series for t in titles)


def _kind_for_same_boats(
    name: str, header: Header, facts: Facts, shares_its_date: bool
) -> Kind | None:
    """What a name is, over boats that a rival also has. None where it is not needed."""
    if name == facts.get("series") or not (shares_its_date or header.is_grid):
        return None
    if header.is_one_race and "label" not in facts:
        return "label"
    if SERIES_WORD.search(name) or TIME_OF_YEAR.search(name):
        return "series"
    return None if header.is_long else "fleet"  # another scoring, such as IRC beside ECHO


def _first_title(block: Block, titled: Titled, fleets: set[str]) -> list[str]:
    """The title that names a series by standing first, over a grid or over numbered races."""
    titles = [title for title in titles_of(block, several=False) if title not in fleets]
    if not titles:
        return []
    first = read_title(titles[0])
    heads_races = titled.label not in ("", first.name) and first.name and not first.names_a_race
    return [split_fleet(titles[0])[0]] if block.header.is_grid or heads_races else []


def _name_the_series(
    blocks: Sequence[Block], found: Sequence[Titled], page_headings: Sequence[str]
) -> None:
    """Complete each series' name with the page's headings, or with the first title."""
    fleets = {titled.fleet for titled in found}
    several = len({titled.series for titled in found} - {""}) > 1
    headings = [split_fleet(text)[0] for text in page_headings if text not in fleets]
    headings_name_it = any(map(SERIES_WORD.search, headings))
    first_title = _first_title(blocks[0], found[0], fleets)
    for block, titled in zip(blocks, found, strict=True):
        if titled.series and (several or block.header.is_long):
            titled.series = series_title([titled.series])
        elif titled.series and not headings_name_it:
            titled.series = series_title([*headings, titled.series])
        elif not block.header.is_long:
            titled.series = series_title(headings) or series_title(first_title)
