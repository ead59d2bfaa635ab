"""Finding what a typed name means: one thing, several, or none."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

from rapidfuzz import fuzz, process

from bot.names import folded, name_key, sail_key, words
from bot.text import UserError

T = TypeVar("T")


class Names(NamedTuple):
    """What something is called."""

    own: Sequence[str]  # each stands for it alone. The first is the one that is shown
    other: Sequence[str] = ()  # which it may share
    sails: Sequence[str] = ()


class NameIndex(Generic[T]):
    """Things, such as boats or courses, that can be looked up by any of their names."""

    def __init__(self, named: Iterable[tuple[T, Names]]) -> None:
        ordered = sorted(named, key=lambda each: (folded(each[1].own[0]), each[1].own[0]))
        self.items = [item for item, _ in ordered]
        self._names = [[*names.own, *names.other, *names.sails] for _, names in ordered]
        self._own: dict[str, set[int]] = defaultdict(set)
        self._any: dict[str, set[int]] = defaultdict(set)
        self._sails: dict[str, set[int]] = defaultdict(set)
        self._unaccented: dict[str, set[int]] = defaultdict(set)
        self._with_word: dict[str, set[int]] = defaultdict(set)
        for at, (_, names) in enumerate(ordered):
            for name in names.own:
                self._own[name_key(name)].add(at)
            for sail in names.sails:
                self._sails[sail_key(sail)].add(at)
            for name in self._names[at]:
                self._any[name_key(name)].add(at)
                self._unaccented[_unaccented(name)].add(at)
                for word in words(name):
                    self._with_word[word].add(at)

    @staticmethod
    def of(names: Iterable[str]) -> "NameIndex[str]":
        return NameIndex((name, Names([name])) for name in set(names))

    def _items_at(self, positions: Iterable[int] | None) -> list[T]:
        return [self.items[at] for at in sorted(positions or ())]

    def called(self, typed: str) -> list[T]:
        """What is shown by exactly this name, or has it as a nickname."""
        return self._items_at(self._own.get(name_key(typed)))

    def known_as(self, typed: str) -> list[T]:
        """What has exactly this among its names."""
        return self.called(typed) or self._items_at(self._any.get(name_key(typed)))

    def match(self, typed: str) -> list[T]:
        """What the text names: by a whole name if one fits, else by a name with all its words."""
        if not words(typed):
            return self.known_as(typed)
        return (
            self.called(typed)
            or self._items_at(self._any.get(name_key(typed), set()) | self._by_sail(typed))
            or self._items_at(self._unaccented.get(_unaccented(typed)))
            or self.containing(typed)
        )

    def _by_sail(self, typed: str) -> set[int]:
        """The positions of what has this sail number.

        In "Bo 204" the letters are a name, and in "DEN 204" or "den204" a nation.
        """
        could_be_a_name = " " in typed.strip() and typed != typed.upper()
        return set() if could_be_a_name else self._sails.get(sail_key(typed), set())

    def containing(self, typed: str) -> list[T]:
        wanted = words(typed)
        rarest: set[int] = min(
            (self._with_word.get(word, set()) for word in wanted), key=len, default=set()
        )

        def has_them(name: str) -> bool:
            return all(words(name).count(word) >= wanted.count(word) for word in wanted)

        return self._items_at(at for at in rarest if any(map(has_them, self._names[at])))

    def beginning_with(self, typed: str) -> list[T]:
        starts = words(typed)

        def begins(name: str) -> bool:
            return all(any(word.startswith(start) for word in words(name)) for start in starts)

        return self._items_at(at for at, names in enumerate(self._names) if any(map(begins, names)))

    def complete(self, typed: str) -> list[T]:
        """What half-typed text could become, best first."""
        fitting = dict.fromkeys(self.match(typed) + self.beginning_with(typed))
        return list(fitting) or self.suggest(typed)

    def suggest(self, typed: str) -> list[T]:
        """Up to five near misses, closest first."""
        choices = {
            (at, name): folded(name) for at, names in enumerate(self._names) for name in names
        }
        close = process.extract(folded(typed), choices, scorer=fuzz.WRatio, score_cutoff=70)
        return [self.items[at] for at in dict.fromkeys(at for _, _, (at, _) in close)]

    def label(self, item: T) -> str:
        return str(item)

    def one(self, typed: str) -> T:
        """The one that fits. If several or none do, it raises a question and never guesses."""
        found = self.match(typed)
        if len(found) > 1:
            labels = [self.label(each) for each in found]
            raise UserError("boat.which", value=typed[:100], boats=labels, fitting=found)
        if not found:
            raise self.unknown(typed)
        return found[0]

    def unknown(self, typed: str) -> UserError:
        close = [self.label(each) for each in self.suggest(typed)]
        key = "boat.near_miss" if close else "boat.unknown"
        return UserError(key, value=typed[:100], boats=close)


def _unaccented(name: str) -> str:
    return "".join(words(name_key(name)))
