"""Seeded random uploads, fetches, decisions and undos, and what must hold after any of them."""

import random
from contextlib import suppress

import pytest

from bot.service.admin import boats, undoing
from bot.service.admin.export import as_csv
from bot.service.context import Service
from bot.text import UserError
from tests.support.club import Club, in_every_language
from tests.support.histories import DAYS, as_seen, change_something, tables_of
from tests.support.pages import series_page

SEEDS = range(8)
FLEET = {"Auk": "Ann Oar", "Brant": "Bo Keel", "Coot": "Cy Mast", "Eider": "Di Boom", "Tern": "Ed"}


async def assert_whole(club):
    for race in await club.races():
        assert len(race.places) == sum(line.finished for line in race.race.results)
    headings = [(r.course.id, r.season, r.date, r.label) for r in await club.races()]
    assert len(set(headings)) == len(headings)


async def random_history(club, dice, steps):
    """The club as it looked after each change, and each change's records by its number."""
    states = [await as_seen(club)]
    stated = {}
    for _ in range(steps):
        try:
            await change_something(club, dice)
        except UserError as error:
            in_every_language(error.text)
        await assert_whole(club)
        history = await undoing.history(await club.context())
        if len(history) > len(stated):
            standing = (await club.context()).results.ledger.standing.values()
            own = sorted(
                (s for s in standing if s.change_id == history[0].id), key=lambda s: s.number
            )
            stated[history[0].id] = [statement.record for statement in own]
            states.append(await as_seen(club))
    return states, stated


@pytest.mark.parametrize("seed", [*SEEDS, 15])  # which redoes an upload to merged courses
async def test_undo_and_redo_retrace_exactly_and_an_export_comes_back(club, service, seed):
    states, stated = await random_history(club, random.Random(seed), 20)
    exported = await club.export()
    assert not (await club.preview(exported)).records
    await (fresh := Club(service, 2)).load(exported)
    assert await fresh.orders() == await club.orders()
    assert await tables_of(fresh) == await tables_of(club)
    for number, expected in zip(reversed(stated), reversed(states[:-1]), strict=True):
        await club.undo(number)
        assert await as_seen(club) == expected
    for expected in states[1:]:
        await club.redo()
        assert await as_seen(club) == expected


@pytest.mark.parametrize("seed", SEEDS)
async def test_a_club_equals_one_built_afresh_from_its_standing_changes(club, service, seed):
    dice = random.Random(seed)
    _, stated = await random_history(club, dice, 15)
    for _ in range(12):
        change = dice.choice(await undoing.history(await club.context()))
        await (club.redo if change.undone else club.undo)(change.id)
        await assert_whole(club)
    afresh = Club(Service(service.database, service.clock), 2)
    history = await undoing.history(await club.context())
    for number in sorted(change.id for change in history if not change.undone):
        await (await afresh.context()).commit("import", "", stated[number])
    assert await as_seen(afresh) == await as_seen(club)
    for _ in range(5):  # and it carries on from there
        with suppress(UserError):
            await change_something(club, dice)
        await assert_whole(club)
        await as_seen(club)


def agreeing_files(dice):
    """One season, as a series' editions, a trophy for some boats, and tables of some races."""
    races = {
        f"R{week + 1} - {day}": dict(zip(FLEET, dice.sample(range(30, 59), 5), strict=True))
        for week, day in enumerate(DAYS)
    }
    headings = list(races)
    files = [series_page("Summer", {h: races[h] for h in headings[:n]}, "Bay") for n in (2, 5)]
    members = dice.sample(list(FLEET), 3)
    trophy = {h: {boat: races[h][boat] for boat in members} for h in headings[dice.randint(0, 3) :]}
    files.append(series_page("Trophy", trophy, "Bay", timed=False))
    for columns in (["boat", "helm", "sail"], ["boat", "corrected"], ["boat", "sail"]):
        rows = []
        for week in sorted(dice.sample(range(5), 2)):
            minutes = races[headings[week]]
            for place, boat in enumerate(sorted(minutes, key=minutes.get), 1):
                time = f"0:{minutes[boat]}:00"
                known = {"boat": boat, "helm": FLEET[boat], "sail": ord(boat[0]), "corrected": time}
                rows.append(["Bay", DAYS[week], f"R{week + 1}", place, *map(known.get, columns)])
        files.append(as_csv(rows, ["course", "date", "race", "place", *columns]))
    return files


async def results_of(club):
    return await club.boats(), [race.as_seen for race in await club.races()], await tables_of(club)


@pytest.mark.parametrize("seed", SEEDS)
async def test_files_that_do_not_disagree_give_the_same_club_in_any_order(club, service, seed):
    dice = random.Random(seed)
    files = agreeing_files(dice)
    other = Club(service, 2)
    for each in (club, other):
        for file in dice.sample(files, len(files)):
            await each.load(file)
    assert await results_of(other) == await results_of(club)


@pytest.mark.parametrize("seed", SEEDS)
async def test_undoing_some_commands_gives_the_club_that_never_had_them(club, service, seed):
    dice = random.Random(seed)
    first, whole, trophy, *_ = agreeing_files(dice)

    async def rename(each):
        await boats.rename(await each.context(), "Eider", "Ederfugl")

    commands = [
        lambda each: each.load(first),
        lambda each: each.edit(str(DAYS[0]), "Auk", code="DNF"),
        lambda each: each.load(whole, edits="keep"),
        lambda each: each.edit(str(DAYS[3]), "Brant", code="DSQ"),
        lambda each: each.edit(str(DAYS[4]), "Coot", time="0:20:00"),
        lambda each: each.load(trophy, edits="keep"),
        lambda each: each.void(str(DAYS[1])),
        rename,
    ]
    for command in commands:
        await command(club)
    undone = dice.sample([1, 2, 4, 5, 6, 7, 8], 3)
    for number in undone:
        await club.undo(number)
    never = Club(service, 2)
    for number in sorted(range(1, 9), key=lambda each: each != 3):  # all the races come first
        if number not in undone:
            await commands[number - 1](never)
    assert await results_of(club) == await results_of(never)
