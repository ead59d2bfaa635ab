import datetime as dt
import re
import sqlite3
from contextlib import closing

import pytest

from bot.service.admin import undoing
from bot.service.admin.clubs import attach_club, club_name, delete_club
from bot.service.admin.leaving import erase_after_leaving
from bot.service.importing import uploads
from bot.service.members import intentions, profile
from model.records import Actor
from storage import erasure
from tests.support.club import Club, weeks

GONE = 710_000_000_000_000_001
STAYS = 820_000_000_000_000_001


class Discord:
    def __init__(self, now):
        self.now = now
        self.servers = {STAYS}

    def server_ids(self):
        return self.servers

    async def true_time(self):
        return self.now


async def undo(context):
    await undoing.take(context, await undoing.plan_undo(context))


async def use(service, server_id, admin_name):
    """A club with a Discord id in every place, each beginning like the server's."""
    admin = Actor(admin_name, "discord", server_id + 1)
    club = Club(service, server_id)
    await club.set(channel_id=server_id + 2, role_id=server_id + 3, contact_id=server_id + 1)
    await club.set(language="da")
    for file in (weeks("A B C"), weeks("A B C", "C B A"), weeks("A B C", "C B A", "B A C")):
        context = await service.context(server_id, admin)
        draft = uploads.read_files(context, [("results.csv", file.encode())])
        await uploads.save(context, draft, await uploads.preview(context, draft))
    await undo(await service.context(server_id, admin))
    await profile.set_own_boat(await club.context(), server_id + 4, "A")
    context = await club.context()
    await intentions.declare(context, server_id + 4, context.results.course("Bay").id, True)
    return club


@pytest.fixture
async def discord(service, clock):
    await use(service, GONE, "zebulon")
    await use(service, STAYS, "quentin")
    discord = Discord(clock())
    await erase_after_leaving(service, discord)
    return discord


async def names_after(service, discord, days, machine_days=None):
    discord.now += dt.timedelta(days=days)
    service.clock.advance(days=days if machine_days is None else machine_days)
    await erase_after_leaving(service, discord)
    return [club_name(club.server_id) for club in await service.clubs()]


def dump(service):
    with closing(sqlite3.connect(service.database.path)) as sql:
        return "\n".join(sql.iterdump())


async def test_after_thirty_days_only_the_results_are_left(service, discord):
    before = await Club(service, GONE).export()
    assert str(GONE) in await names_after(service, discord, 29.9)
    assert "zebulon" in dump(service)
    assert await names_after(service, discord, 0.1) == ["former-1", str(STAYS)]
    assert str(GONE)[:-1] not in dump(service)
    files = b"".join(path.read_bytes() for path in service.database.path.parent.glob("club.db*"))
    assert b"zebulon" not in files
    assert b"quentin" in files
    assert all(str(STAYS + each) in dump(service) for each in range(5))
    former = Club(service, -1)
    assert await former.export() == before
    assert (await former.context()).settings.language == "da"
    assert await names_after(service, discord, 400) == ["former-1", str(STAYS)]


def test_no_table_is_overlooked(service):
    """A new table belongs either here, or with those that are erased."""
    without_discord = {"statements", "bodies"}
    erased = {"clubs", "changes", *erasure.DISCORD_TABLES}
    assert set(re.findall(r'CREATE TABLE "?(\w+)', dump(service))) == without_discord | erased


async def test_a_former_club_can_be_attached_and_undone_or_deleted(service, discord):
    await names_after(service, discord, 30)
    await attach_club(await service.context(7), "former-1")
    back = Club(service, 7)
    assert await back.orders() == ["A B C", "C B A"]
    await undo(await back.context())
    assert await back.orders() == ["A B C"]
    await delete_club(service.database, (await back.context()).club.id)
    assert await names_after(service, discord, 0) == [str(STAYS)]


async def test_rejoining_cancels_it_and_leaving_again_counts_afresh(service, discord):
    discord.servers.add(GONE)
    assert str(GONE) in await names_after(service, discord, 40)
    discord.servers.remove(GONE)
    await names_after(service, discord, 1)
    assert str(GONE) in await names_after(service, discord, 29)
    assert "former-1" in await names_after(service, discord, 1)


@pytest.mark.parametrize("wrong_by", [3650, -3650])
async def test_a_wrong_clock_erases_neither_early_nor_never(service, discord, wrong_by):
    assert str(GONE) in await names_after(service, discord, 1, machine_days=wrong_by)
    assert "former-1" in await names_after(service, discord, 29)


async def test_leaving_is_not_dated_by_a_clock_that_is_behind(service, discord):
    discord.servers.clear()
    await names_after(service, discord, 0, machine_days=-3650)
    assert str(STAYS) in await names_after(service, discord, 1, machine_days=3651)
