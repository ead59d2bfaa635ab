"""What an erasure would take, as the admin has ticked it, and the neutral names that replace it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count, product
from typing import NamedTuple

from bot.languages import languages
from bot.names import name_key, short_id
from bot.service.admin.erasing.history import NameHistory, read_history
from bot.service.admin.erasing.rewriting import Rewrite, name_pattern, save
from bot.service.admin.erasing.search import Match, Search, Wanted, wanted_by
from bot.service.context import Context
from bot.service.results import erased
from bot.service.results.boats import Boat
from bot.service.results.sailors import names_in
from bot.text import UserError
from model.records import Entrant
from storage import statements


@dataclass(frozen=True)
class Erasure:
    """The matches for a name, and which of them are ticked."""

    history: NameHistory
    wanted: Wanted
    sailors: Collection[str]  # the fingerprints of those that later uploads must lose too
    matches: list[Match]
    changed: frozenset[int] = frozenset()  # the indices of matches whose tick the admin has changed

    def is_ticked(self, at: int) -> bool:
        likeness = self.matches[at].likeness
        return likeness == "asked" or (likeness == "same") != (at in self.changed)

    def changing(self, indices: Iterable[int]) -> "Erasure":
        """Return the erasure with these ticked if they were not, and unticked if they were."""
        return replace(self, changed=self.changed.symmetric_difference(indices))

    @property
    def ticked(self) -> list[Match]:
        return [match for at, match in enumerate(self.matches) if self.is_ticked(at)]

    @property
    def left(self) -> list[Match]:
        return [match for at, match in enumerate(self.matches) if not self.is_ticked(at)]


class Erased(NamedTuple):
    """How an erasure went. It is saved."""

    boats: list[str]  # their neutral names
    sailors: list[str]  # likewise, for those that show on other boats
    left: list[Match]
    titles: list[str]  # of courses, series and races, which still hold one of the names
    is_finished: bool  # False if the file could not be cleared of the old text yet


async def plan_erasure(context: Context, typed: str, course: str | None = None) -> Erasure:
    history = await read_history(context)
    if not history.entries:
        raise UserError("results.none")
    wanted = await context.compute(wanted_by, history, typed, course)
    return await context.compute(_erasure_of, history, wanted)


async def plan_again(context: Context, wanted: Wanted) -> Erasure:
    return await context.compute(_erasure_of, await read_history(context), wanted)


def _erasure_of(history: NameHistory, wanted: Wanted) -> Erasure:
    search = Search(history, wanted)
    matches = search.matches()
    if not matches or (wanted.entry_id and not search.boat):
        raise UserError("button.gone")
    return Erasure(history, wanted, search.sailors, matches)


async def erase(context: Context, erasure: Erasure) -> Erased:
    """Erase what is ticked. It cannot be undone, and so is no change in the history."""
    if not erasure.ticked:
        raise UserError("erase.cancelled")
    neutral = await context.compute(_NeutralNames, erasure, context.settings.language)
    rewrite = await context.compute(_rewrite, erasure, neutral)
    async with context.database.read() as sql:
        titles = await statements.titles_ever_stated(sql, context.club.id)
    pattern = name_pattern(rewrite.names)
    shown = [entrant.team for boat, entrant in neutral.boats.items() if boat.racing]
    return Erased(
        list(dict.fromkeys(shown or (each.team for each in neutral.boats.values()))),
        [neutral.sailors[key] for key in neutral.shown_sailors if key in neutral.sailors],
        erasure.left,
        sorted(filter(pattern.search, titles)),
        is_finished=await save(context, rewrite),
    )


class _NeutralNames:
    """What each ticked boat and sailor will be called."""

    def __init__(self, erasure: Erasure, language: str) -> None:
        self._history = erasure.history
        entries = self._history.entries.values()
        texts = [text for entry in entries for text in entry.entrant]
        texts += [given.name for given in self._history.given.values()]
        self.sailors = erased.sailors_erased_in(entries)  # by fingerprint
        taken = {name_key(n) for text in (*texts, *self.sailors.values()) for n in names_in(text)}

        def free_names(key: str) -> Iterator[str]:
            word = languages()[language].strings[key]
            return (name for n in count(1) if name_key(name := f"{word} {n}") not in taken)

        whole = [match.boat for match in erasure.ticked if not match.only]
        self.boats = self._for_boats(whole, free_names("erase.neutral_boat"))
        shown = (short_id(name) for match in erasure.ticked for name in match.only)
        self.shown_sailors = list(dict.fromkeys(shown))
        sailor_names = free_names("erase.neutral_sailor")
        for key in (*self.shown_sailors, *sorted(erasure.sailors)):
            if key not in self.sailors:
                self.sailors[key] = next(sailor_names)

    def _for_boats(self, boats: list[Boat], names: Iterator[str]) -> dict[Boat, Entrant]:
        """All share one name, but two that are apart on one course must not become one boat."""
        neutral: dict[Boat, Entrant] = {}
        families: set[str] = set()
        for boat in boats:
            shared = next(iter(neutral.values()), None)
            if self._history.results.ledger.has_entry(boat.lead.id):
                family = self._history.family_of(boat)
                shared = None if family in families else shared
                families.add(family)
            earlier = next((entry.entrant for entry in boat.entries if entry.erased), None)
            entrant = earlier or shared or Entrant(team=next(names), publisher_id=boat.lead.id)
            neutral[boat] = entrant
        return neutral


def _rewrite(erasure: Erasure, neutral: _NeutralNames) -> Rewrite:
    history = erasure.history
    rewrite = Rewrite(history)
    sought = {key: neutral.sailors[key] for key in sorted(erasure.sailors)}
    whole = {entry_id: boat for boat in neutral.boats for entry_id in boat.entry_ids}
    sailors_of: dict[str, dict[str, str]] = defaultdict(dict)  # that go from each other entry
    for match in erasure.ticked:
        for entry_id, key in product(match.boat.entry_ids, map(short_id, match.only)):
            sailors_of[entry_id][key] = neutral.sailors[key]
    for body, entry in history.entries.items():
        if boat := whole.get(entry.id):
            aliases = [*boat.given.names, *boat.nicknames]
            new = erased.as_erased(entry, neutral.boats[boat], aliases, sought)
            rewrite.replace_entry(body, new)
        elif sailors := sailors_of.get(entry.id):
            rewrite.replace_entry(body, erased.without_sailors(entry, sailors))
    for body, given in history.given.items():
        entry_id = history.entry_named_by(given)
        if boat := whole.get(entry_id):
            rewrite.drop_given_name(body, neutral.boats[boat].team)
        elif sailors := sailors_of.get(entry_id):
            rewrite.take_sailors_from(body, sailors)
    return rewrite
