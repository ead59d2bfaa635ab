"""Reading who each row is: its boat name, helm and sail number, which together are an entrant.

Which of the club's boats an entrant is, is decided later, by importing.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from bot.names import MAX_NAME_LENGTH, folded, identity, is_placeholder, name_key
from bot.readers.cells import without_number_format
from bot.readers.headings import NAME_ROLES, Header
from bot.readers.rows import Row, column
from bot.readers.source import Skipped, SourceSeries, note
from model.records import Entrant

# Classes that no one would name a boat after, and classes that are also likely names.
_ONLY_A_CLASS = re.compile(
    r"(?:laser|ilca)(?: ?(?:\d+|4 7|radial|standard|std|full|pico|vago|stratos|ii|laser))*|"
    r"rs ?(?:\d{3}|aro ?\d?|feva(?: xl)?|tera\b.*|vareo|vision|quest|neo|zest|venture|elite)|"
    r"gp ?14|[24]9er(?: ?fx)?|4[27]0|505|optimist|opti|ok ?(?:jolle|dinghy)|europa ?jolle|"
    r"j ?(?:22|24|70|80|92|105|109)|(?:dart|hobie|nacra|sprint|topaz|national) ?\d\d|sb ?20"
)
_ALSO_A_NAME = re.compile(
    r"solo|topper|mirror|enterprise|wayfarer|finn|ok|europe|fireball|firefly|lark|"
    r"merlin(?: rocket)?|"
    r"streaker|supernova|phantom|blaze|comet|albacore|contender|scorpion|osprey|sunfish|snipe|"
    r"lightning|thistle|tasar|miracle|graduate|heron|cadet|byte|moth|radial|aro ?\d?|feva|tera|"
    r"pico|squib|dragon|flying (?:15|fifteen|scot|dutchman)|folkebad|yngling|zoom ?8|d zero|"
    r"wanderer|kestrel|hornet|musto skiff|waszp|h bad"
)
_FEWEST_TO_SHOW_A_CLASS = 3  # two Fridas are namesakes; three Wombats in one race are a class


@lru_cache(maxsize=16384)
def entrant_of(name: str, helm: str = "", sail: str = "", kind: str = "") -> Entrant:
    """Return the entrant with this boat name, helm and sail number, less values that name nobody.

    Placeholders such as `TBA` are dropped, and so is a boat name that only repeats the helm, the
    sail number or `kind`, the boat's type. If that would leave nothing, all are kept as written.
    """
    real_helm = "" if is_placeholder(helm) else helm
    real_sail = sail if any(map(str.isdigit, sail)) else ""
    repeats = name_key(name) in map(name_key, (real_helm, real_sail, kind))
    real_name = "" if repeats or is_placeholder(name) else name
    if real_name:  # a whole crew may be listed, and is then cut short
        return Entrant(real_name, real_helm[:MAX_NAME_LENGTH], real_sail[:MAX_NAME_LENGTH])
    if real_helm or real_sail:
        return Entrant("", real_helm, real_sail[:MAX_NAME_LENGTH])
    return Entrant(name, helm, sail)


def read_entrants(header: Header, rows: Sequence[Row], verbatim: bool = False) -> list[Entrant]:
    """Return the entrant (boat name, helm and sail number) of each row, in the rows' order.

    A sail number that a spreadsheet wrote as `1,242` is read as 1242, unless `verbatim` is set.
    """
    boats, helms, sails = (column(header, rows, role) for role in NAME_ROLES)
    if "first_name" in header.columns:
        full_names = zip(column(header, rows, "first_name"), helms, strict=True)
        helms = [" ".join(parts).strip() for parts in full_names]
    written = list(zip(boats, helms, sails, _boat_types(header, rows), strict=True))
    entrants = {}
    for cells in set(written):
        names = cells[:3] if verbatim else map(without_number_format, cells[:3])
        entrants[cells] = entrant_of(*map(str, names), kind=cells[3])
    return [entrants[cells] for cells in written]


def _boat_types(header: Header, rows: Sequence[Row]) -> list[str]:
    """Return each row's type of boat, from the column of types or else the column of classes."""
    return column(header, rows, "type" if "type" in header.columns else "class")


def unusable(entrant: Entrant, race: str, row: Row) -> Skipped | None:
    """Return a note for the preview if the row's name is missing or too long, and otherwise None.

    `race` is the race's title, for the note.
    """
    shown = entrant.shown
    if not shown:
        return note("no_boat", race, value=" ".join(filter(None, row.cells)))
    if len(shown) > MAX_NAME_LENGTH:
        return note("long_name", race, value=shown)
    return None


def tell_twins_apart(
    header: Header, rows: Sequence[Row], entrants: list[Entrant], races: Iterable[Sequence[int]]
) -> None:
    """Rename entrants that are identical within one race, by adding their boat type or rating.

    Two rows for `Frida` become `Frida (Laser)` and `Frida (Solo)`, in every race of the table.
    `entrants` has one entrant for each of `rows`, and is changed in place. `races` holds the
    indexes of each race's rows.
    """
    clashes = defaultdict(list)
    for race in races:
        for twins in repeats(entrants, race):
            clashes[identity(entrants[twins[0]])].append(twins)
    if not clashes:
        return
    details = [_boat_types(header, rows), column(header, rows, "rating")]
    detail_for: dict[tuple[str, ...], list[str]] = {}
    for who, found in clashes.items():
        for detail in details:
            if all(len({name_key(detail[at]) for at in twins}) == len(twins) for twins in found):
                detail_for.setdefault(who, detail)
    for at, entrant in enumerate(entrants):
        if (chosen := detail_for.get(identity(entrant))) and chosen[at]:
            entrants[at] = _with_detail(entrant, chosen[at])


def number_twins(entrants: list[Entrant]) -> list[Entrant]:
    """Rename an entrant's repeats in one list to `Frida (2)` and so on, and return those renamed.

    The list is changed in place. A scoring program lists an entry once, so a repeat is another
    boat.
    """
    numbered = []
    for twins in repeats(entrants, range(len(entrants))):
        for number, at in enumerate(twins[1:], start=2):
            entrants[at] = _with_detail(entrants[at], str(number))
            numbered.append(entrants[at])
    return numbered


def repeats(entrants: Sequence[Entrant], race: Sequence[int]) -> list[list[int]]:
    """Return, for each entrant that is listed more than once in a race, the indexes of its rows.

    `race` holds the indexes into `entrants` that make up the race.
    """
    if len({identity(entrants[at]) for at in race}) == len(race):
        return []
    by_identity = defaultdict(list)
    for at in race:
        by_identity[identity(entrants[at])].append(at)
    return [found for found in by_identity.values() if len(found) > 1 and entrants[found[0]].shown]


def _with_detail(entrant: Entrant, detail: str) -> Entrant:
    """Return the entrant with `detail` in brackets after its name, as in `Frida (Laser)`."""
    suffix = f" ({detail[:30]})"
    return entrant._replace(name=entrant.shown[: MAX_NAME_LENGTH - len(suffix)] + suffix)


def blank_class_names(all_series: Sequence[SourceSeries]) -> None:
    """Remove boat names that are really classes, such as `Laser`, from every series' entrants.

    Dinghy clubs often write the class under `Boat`. Left there, it would make all Lasers one boat.
    An entrant with no helm or sail number keeps its name.
    """
    listed = [series.entrants for series in all_series]
    named = {
        entrant
        for entrants in listed
        for entrant in entrants
        if entrant.name and (entrant.helm or entrant.sail)
    }
    if not named:
        return
    classes = {entrant for entrant in named if _ONLY_A_CLASS.fullmatch(folded(entrant.name))}
    likely = {entrant for entrant in named if _ALSO_A_NAME.fullmatch(folded(entrant.name))}
    shared = _widely_shared_names(all_series)
    likely.update(entrant for entrant in named if name_key(entrant.name) in shared)
    # Dragon and Phantom may be two boats' names, but not if either is on several boats.
    names = {name_key(entrant.name) for entrant in likely}
    repeated = len(names) < len({entrant.sail or entrant.helm for entrant in likely})
    if len(classes | likely) * 2 > len(named) > 1 and (classes or repeated):
        classes = named
    for series, entrants in zip(all_series, listed, strict=True):
        blanked = {
            entrant: entrant._replace(name="")
            for entrant in named.intersection(entrants)
            if entrant in classes or name_key(entrant.name) == name_key(series.fleet)
        }
        if blanked:
            rename(series, _keeping_rows_apart(series, blanked))


def _widely_shared_names(all_series: Sequence[SourceSeries]) -> set[str]:
    """Return the keys of the boat names that three or more entrants have in one race."""
    shared: set[str] = set()
    for race in (race for series in all_series for race in series.races):
        names = Counter(name_key(result.entrant.name) for result in race.results)
        shared.update(name for name, count in names.items() if count >= _FEWEST_TO_SHOW_A_CLASS)
    return shared


def _keeping_rows_apart(
    series: SourceSeries, changes: Mapping[Entrant, Entrant]
) -> dict[Entrant, Entrant]:
    """Return the renamings in `changes`, without those that would make two entrants identical.

    Only entrants in the same race, or in the series' table, must stay apart.
    """
    safe = dict(changes)
    lists = [[result.entrant for result in race.results] for race in series.races]
    for entrants in [list(series.table), *lists]:
        after = Counter(changes.get(entrant, entrant) for entrant in entrants)
        for entrant in entrants:
            if after[changes.get(entrant, entrant)] > 1:
                safe.pop(entrant, None)
    return safe


def rename(series: SourceSeries, changes: Mapping[Entrant, Entrant]) -> None:
    """Replace entrants throughout the series' table and races. `changes` maps old to new."""
    series.table = {changes.get(who, who): placing for who, placing in series.table.items()}
    for race in series.races:
        race.results = [
            result._replace(entrant=changes.get(result.entrant, result.entrant))
            for result in race.results
        ]
