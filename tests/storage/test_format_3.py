"""A real database of format 3, with a simulated year in Discord."""

import datetime as dt
import hashlib
import json
from collections import Counter

import pytest

from bot.service.admin import undoing
from bot.service.picks import scores
from storage import follows, members, picks, posts
from tests.storage.test_formats import opened, written
from tests.support.histories import tables_of

# What release 0.3.0 gives: `digest_of` the club as stored, and then after each of the first undos.
AS_RELEASED = "910901 da156d da156d 892158 32f1e4 6bc5a8 6f1a08 f09940 3ee304 de84e5 da4bfe 39616a"
# Likewise, each picker's points, right picks and picks.
PICKERS_IN_2026 = [(144, 12, 26), (-144, 14, 26), (-158, 9, 20), (-182, 10, 20), (-198, 8, 20)]


@pytest.fixture
async def old(tmp_path, clock, data):
    clock.set("2027-05-20 12:00")
    async with opened(written(tmp_path / "old.db", data / "databases/format-3.sql"), clock) as club:
        yield club


async def digest_of(club):
    races = [(race.title, race.order, race.codes_and_times) for race in await club.races()]
    seen = json.dumps([races, await tables_of(club)], sort_keys=True)
    return hashlib.sha256(seen.encode()).hexdigest()[:6]


async def test_picks_posts_and_followed_links_are_whole(old):
    context = await old.context()
    club_id = context.club.id
    async with context.database.read() as sql:
        duels = await picks.duels_since(sql, club_id, dt.date.min)
        assert (len(duels), len(await picks.picks_in(sql, club_id, duels))) == (84, 211)
        assert len(await posts.of_club(sql, club_id)) == 40
        assert len(await members.intentions(sql, club_id)) == 5
        followed = await follows.of_club(sql, club_id)
    assert sorted(follow.id for follow in followed) == ["43f146fbefe6", "870325770da8"]
    assert context.settings.language == "da"
    table = await scores.of_seasons(context, dict.fromkeys(context.results.courses.values(), 2026))
    # In that release, a wrong pick also lost the chance that the boat had been given.
    lost = Counter()
    for view, sides, _ in table.settled:
        for user_id, side in sides.items():
            lost[user_id] += view.duel.percents[side] * (view.winner == 1 - side)
    as_released = [(p.points - lost[p.user_id], p.right, p.picks) for p in table.pickers]
    assert sorted(as_released, reverse=True) == PICKERS_IN_2026


async def test_every_change_can_be_undone_and_redone(old):
    expected = AS_RELEASED.split()
    standing = [each for each in await undoing.history(await old.context()) if not each.undone]
    for step, change in enumerate(standing):
        assert step >= len(expected) or await digest_of(old) == expected[step]
        await old.undo(change.id)
    assert await old.races() == []
    for step in reversed(range(len(standing))):
        await old.redo()
        assert step >= len(expected) or await digest_of(old) == expected[step]
    await old.redo()  # a nickname that was undone before the upgrade
    assert (await old.context()).results.boat("Hen").name == "Moorhen"
