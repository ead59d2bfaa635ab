"""Databases of format 2, and real ones of both released formats."""

import pytest

from bot.service.admin import boats, undoing
from bot.service.admin.exported_points import SeriesPoints
from bot.service.members import profile
from bot.service.posting.poster import Poster
from bot.service.series import published
from tests.storage.test_formats import FORMATS, SOUND_1, opened, written
from tests.support.histories import digest_of
from tests.support.series import standings, table

# Release 0.2.0's `digest_of` each club: as stored, and then after each undo.
AS_RELEASED = {
    "2-every-change.sql": (
        "69eba17c 329b4434 1683ce7a 2c898046 b97a4ad1 d8d4f193 440a3712 dd0a2961 5b485147 "
        "76441482 728f3191 728f3191 728f3191 12aeb561 c17fe9ac 02821f69 daa895a9 0d087309 "
        "f1591ec4 8e3bdc0f "
    ),
    "databases/format-1.sql": (
        "425f0f6c c76f73d6 c76f73d6 624f5118 0c5e5a0b e59c9046 1d7c0c01 8e3bdc0f "
    ),
    "databases/format-2.sql": (
        "0613ff69 7ea7459d b52f1019 809e0bb8 809e0bb8 cb22ea06 0e15fee6 025f22cb a154b964 "
        "31c8c69c 587f4427 7605ef7d 08abbe0d 8e3bdc0f "
    ),
}


@pytest.fixture
async def old(tmp_path, clock):
    clock.set("2026-05-28 12:00")
    async with opened(written(tmp_path / "old.db", "2-every-change.sql"), clock) as club:
        yield club


@pytest.mark.parametrize("dump", AS_RELEASED)
async def test_each_step_of_undoing_and_redoing_is_as_released(
    request, tmp_path, clock, monkeypatch, dump
):
    # Two intended differences: that release forgot a series' inferred discards at an edit, and
    # its export had no row for a boat's second line.
    monkeypatch.setattr(published, "_unedited", lambda series: series)
    monkeypatch.setattr(SeriesPoints, "_from_table", lambda *_: {})
    folder = request.getfixturevalue("data") if "/" in dump else FORMATS
    expected = AS_RELEASED[dump].split()
    async with opened(written(tmp_path / "old.db", folder / dump), clock) as club:
        standing = [each for each in await undoing.history(await club.context()) if not each.undone]
        seen = [await digest_of(club)]
        for change in standing:
            await club.undo(change.id)
            seen.append(await digest_of(club))
        assert seen == expected
        for digest in reversed(expected[:-1]):
            await club.redo()
            assert await digest_of(club) == digest


async def test_an_edited_class_gets_its_published_discards_back(tmp_path, clock, data):
    async with opened(written(tmp_path / "old.db", data / "databases/format-2.sql"), clock) as club:
        assert (await standings(club, "Stor bane 2")).table.discards == 5


async def test_settings_members_and_posts_are_whole(old):
    context = await old.context()
    assert (context.settings.language, context.settings.prior_sd) == ("da", 1.0)
    assert [boat.name for boat in await profile.own_boats(context, 1)] == ["Ryle"]
    assert context.results.boat("Chief").name == "Brant"
    await Poster(context, board=None).deliver()  # any use of the board would fail


async def test_what_was_undone_can_be_redone(old):
    await old.redo()
    assert await old.orders("Sea") == ["Anna Carl", "Carl Anna"]


async def test_an_old_change_can_be_undone_out_of_order(old):
    await old.undo(5)  # Brant had been given first place in the third race
    assert (await old.orders("Bay"))[1] == "Ryle Auk Coot Brant"
    assert await table(old, "Trophy") == "1 Ryle 1, 2 Auk 2, 3 Coot 3, 4 Brant 4"
    await old.undo(1)  # the next edition held its races too
    assert len(await old.races("Bay")) == 3


async def test_a_boat_that_only_an_admin_has_named_keeps_its_finishes(tmp_path, clock):
    """Format 1 took `No Name` for a name. The same file now gives that boat's helm and number."""
    async with opened(written(tmp_path / "old.db", "1-every-change.sql"), clock) as club:
        await boats.rename(await club.context(), "No Name", "Petrel", "Sound")
        await club.load(SOUND_1)
        assert await club.orders("Sound") == ["Frida Petrel Anna", "Petrel Frida Anna"]
        assert (await club.context()).results.boat("Cy Mast").name == "Petrel"
