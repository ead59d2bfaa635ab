"""The pairing of a file's races with stored ones, as it is built up."""

from collections.abc import Callable, Iterable, Iterator

from bot.service.importing.incoming import Incoming
from bot.service.importing.matching.race_pairs import Pair, StoredRaces
from model.records import Race

Candidates = Callable[[Race], Iterable[Race]]
Fits = Callable[[Pair], bool]


class Matches:
    """A race on either side is matched once at most, so the surest evidence must come first."""

    def __init__(self, incoming: Incoming, stored: StoredRaces) -> None:
        self.incoming = incoming
        self.stored = stored
        self.found: dict[str, Race] = {}  # by the id of the race in the file
        self.taken: set[str] = set()  # stored races
        self._doubts: dict[str, Pair] = {}

    def accept(self, pair: Pair) -> None:
        if self.is_open(pair):
            self.found[pair.ours.id] = pair.stored
            self.taken.add(pair.stored.id)

    def doubt(self, pair: Pair) -> None:
        self._doubts.setdefault(pair.ours.id, pair)

    def doubts(self) -> list[Pair]:
        """Those that are still open. Of several about one stored race, the closest."""
        open_pairs = list(filter(self.is_open, self._doubts.values()))
        closest = {pair.stored.id: pair for pair in sorted(open_pairs, key=Pair.closeness)}
        return [pair for pair in open_pairs if closest[pair.stored.id] is pair]

    def is_open(self, pair: Pair) -> bool:
        return pair.ours.id not in self.found and pair.stored.id not in self.taken

    def unmatched(self) -> list[Race]:
        return [race for race in self.incoming.races if race.id not in self.found]

    def closest(self, candidates: Candidates, fits: Fits) -> Iterator[Pair]:
        """For each unmatched race in turn, the closest of its free candidates that fit."""
        for race in self.unmatched():
            free = (each for each in candidates(race) if each.id not in self.taken)
            fitting = [pair for each in free if fits(pair := self.stored.pair(race, each))]
            if len(fitting) > 1:  # comparing results is the costly part
                fitting.sort(key=Pair.closeness, reverse=True)
            yield from fitting[:1]

    def accept_closest(self, candidates: Candidates, fits: Fits) -> None:
        for pair in self.closest(candidates, fits):
            self.accept(pair)
