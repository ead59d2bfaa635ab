"""Threads that the clubs share fairly."""

import asyncio
import contextvars
import sys
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

T = TypeVar("T")

# Threads share one interpreter, so quick work is over sooner if it does not all start at once.
QUICK_AT_ONCE = 2
QUICK_SECONDS = 0.2
_threads = ThreadPoolExecutor(32, thread_name_prefix="work")  # more than all shares add up to


class Owner(NamedTuple):
    """Whom a piece of work is for."""

    club: int | None  # its server
    member: int | None = None  # None is the bot's own work for the club


class _Turn(NamedTuple):
    """One piece of work's claim on a thread. `given` is done when it may start."""

    owner: Owner
    given: asyncio.Future[None]


class Shares:
    """Threads that are shared out: a member gets one at a time, and a club a few.

    The last thread is kept for a club that has none, and the clubs that wait take turns.
    """

    def __init__(self, threads: int, for_one_club: int) -> None:
        self._threads = threads
        self._for_one_club = for_one_club
        self._running: list[Owner] = []
        self._quick: dict[_Turn, asyncio.TimerHandle] = {}  # running, and not yet found slow
        self._waiting: dict[int | None, list[_Turn]] = {}  # the club that is next comes first

    async def run(self, owner: Owner, work: Callable[[], T]) -> T:
        """Wait for the owner's turn, and then do the work in a thread."""
        loop = asyncio.get_running_loop()
        turn = _Turn(owner, loop.create_future())
        await self._wait_for(turn)
        running = loop.run_in_executor(_threads, contextvars.copy_context().run, work)
        running.add_done_callback(lambda _: self._end(turn))
        return await asyncio.shield(running)  # a thread cannot be stopped, so it keeps its turn

    def set_pace(self) -> None:
        """Set how long a thread keeps the interpreter when another wants it.

        Short spells let an answer slip past another club's long job, but the switching takes
        time, which is better spent on the work once several clubs are queueing.
        """
        sys.setswitchinterval(0.002 if len(self._waiting) > 2 else 0.0002)

    async def _wait_for(self, turn: _Turn) -> None:
        self._waiting.setdefault(turn.owner.club, []).append(turn)
        self._give_turns()
        try:
            await asyncio.shield(turn.given)
        except asyncio.CancelledError:
            if turn.given.done():
                self._end(turn)
            else:
                self._stop_waiting(turn)
            raise

    def _end(self, turn: _Turn) -> None:
        self._running.remove(turn.owner)
        self._to_the_back(turn.owner.club)
        self._let_others_start(turn)

    def _let_others_start(self, turn: _Turn) -> None:
        if timer := self._quick.pop(turn, None):
            timer.cancel()
        self._give_turns()

    def _give_turns(self) -> None:
        while len(self._quick) < QUICK_AT_ONCE and (turn := self._next_turn()):
            self._stop_waiting(turn)
            self._to_the_back(turn.owner.club)
            self._running.append(turn.owner)
            loop = turn.given.get_loop()
            self._quick[turn] = loop.call_later(QUICK_SECONDS, self._let_others_start, turn)
            turn.given.set_result(None)

    def _next_turn(self) -> _Turn | None:
        free = self._threads - len(self._running)
        allowed = min(free, self._for_one_club)  # so with one free, only to a club that has none
        busy = Counter(owner.club for owner in self._running)
        clubs = sorted(
            (club for club in self._waiting if busy[club] < allowed), key=busy.__getitem__
        )
        turns = (turn for club in clubs for turn in self._waiting[club])
        return next((turn for turn in turns if turn.owner not in self._running), None)

    def _stop_waiting(self, turn: _Turn) -> None:
        self._waiting[turn.owner.club].remove(turn)
        if not self._waiting[turn.owner.club]:
            del self._waiting[turn.owner.club]

    def _to_the_back(self, club: int | None) -> None:
        if club in self._waiting:
            self._waiting[club] = self._waiting.pop(club)
