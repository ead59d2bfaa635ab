"""Databases of format 2, and real ones of both released formats."""

import pytest

from bot.service.admin import boats, undoing
from bot.service.members import profile
from bot.service.posting.poster import Poster
from bot.service.series import published
from tests.storage.test_formats import FORMATS, SOUND_1, opened, written
from tests.support.histories import digest_of
from tests.support.series import standings, table

# Release 0.2.0's `digest_of` each club: as stored, and then after each undo.
AS_RELEASED = {
    "2-every-change.sql": (
        "ed43b936 3040a88c 224626be d8754af6 9d61653e 3e6e46fc db646760 524de593 1f375a4e "
        "fe429ea1 d5d051f1 9d2b6fad 9d2b6fad 5bba152a de36b67e f3a4abe2 6776d888 ebc8967a "
        "ca9fb53c e2c992f6 "
    ),
    "databases/format-1.sql": (
        "bc799b02 81a42acd 81a42acd 60298b0a 01620eb8 1647b525 58a8aa60 e2c992f6 "
    ),
    "databases/format-2.sql": (
        "6d959205 bc0acbf0 3022a61c 1e9e3475 1e9e3475 66fb2b6e 7caa4045 e591503e 263da805 "
        "a64c67c9 736cb492 53f4edcc 398ec8b3 e2c992f6 "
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
    # The one intended difference: that release forgot a series' inferred discards at an edit.
    monkeypatch.setattr(published, "_unedited", lambda series: series)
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
