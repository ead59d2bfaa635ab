"""Seeded random sequences of changes, which undo and redo must retrace exactly."""

import datetime as dt
import random
from contextlib import suppress

import pytest

from bot.service.admin import boats, courses, undoing
from bot.service.admin.export import as_csv
from bot.service.context import Service
from bot.text import UserError
from tests.support.club import Club, in_every_language

NAMES = ["1.000", "Frida", "Frida", "Total", "No Name", "=Auk", "08", "8", "Coot"]
HELMS = ["Ann Oar", "Bo Keel", "Cy Mast", "Di Boom", "Ed Jib", "Flo", "Gus", "Hal", "Ida"]


def random_file(dice):
    """Guest helms, namesakes, blanks and corrections, with or without series and times."""
    course = dice.choice(["Bay", "Bay", "Sound"])
    columns = dice.choice([["boat"], ["boat", "helm", "sail"], ["helm", "sail"], ["boat", "sail"]])
    series = dice.choice(["", "Spring", "Cup"])
    timed = dice.random() < 0.5
    rows = []
    for week in dice.sample(range(5), dice.randint(1, 2)):
        day = dt.date(2026, 5, 6) + dt.timedelta(weeks=week)
        for place, boat in enumerate(dice.sample(range(len(NAMES)), dice.randint(2, 5)), 1):
            helm = HELMS[boat] if dice.random() < 0.8 else dice.choice(HELMS)
            known = {"boat": NAMES[boat], "helm": helm, "sail": f"DEN {boat + 10}"}
            code = dice.choice(["", "", "", "", "DNF", "DNC"])
            time = f"1:{place + week * 6:02}:00" if timed and not code else ""
            result = code, "" if code else place, time, place if series else ""
            rows.append([course, day, f"R{week}", series, *map(known.get, columns), *result])
    headings = ["course", "date", "race", "series", *columns]
    return as_csv(rows, [*headings, "status", "place", "corrected", "points"])


async def upload(club, dice):
    file = random_file(dice)
    options = {"points": "low"}
    while questions := await club.questions(file, **options):
        question = questions[0]
        answer = dice.choice(question.choices).value
        if question.subject:
            answer = [*options.get(question.option, []), f"{question.subject}={answer}"]
            assert len(answer) < 20, in_every_language(question.text)
        options[question.option] = answer
    await club.load(file, **options)


async def change_something(club, dice):
    context = await club.context()
    if not context.results.courses or dice.random() < 0.4:
        return await upload(club, dice)
    course = dice.choice(list(context.results.courses.values()))
    boat, other = (dice.choice(sorted(course.boats)) for _ in range(2))
    race = dice.choice(course.races)
    names = course.boats[boat].names
    jobs = [
        lambda: boats.merge(context, boat, other, course.name),
        lambda: boats.split(context, boat, dice.choice([*names.other, *names.sails]), course.name),
        lambda: boats.rename(context, boat, dice.choice(["2.500", "Tern", "Frida"]), course.name),
        lambda: boats.nickname(context, boat, "Chief", course=course.name),
        lambda: club.edit(race.id, boat, **dice.choice([{"code": "DSQ"}, {"place": 1}])),
        lambda: club.void(race.id),
        lambda: courses.change(context, course.name, dice.choice(["boats", "helms"]), None),
        lambda: courses.merge(context, "Sound", "Bay"),
    ]
    return await dice.choices(jobs, [3, 3, 2, 1, 2, 1, 1, 0.5])[0]()


async def as_stored(club):
    """Read afresh, so that nothing hides in a cache."""
    return (await Service(club.service.database).context(club.server_id)).records


async def assert_whole(club):
    for race in await club.races():
        assert len(race.places) == sum(line.finished for line in race.race.results)
    headings = [(r.course.id, r.season, r.date, r.label) for r in await club.races()]
    assert len(set(headings)) == len(headings)


async def random_history(club, dice, steps):
    states = [await as_stored(club)]
    for _ in range(steps):
        try:
            await change_something(club, dice)
        except UserError as error:
            in_every_language(error.text)
        await assert_whole(club)
        if (records := await as_stored(club)) != states[-1]:
            states.append(records)
    return states


def results_in(export):
    return [line.split(",")[:9] for line in export.splitlines()]


@pytest.mark.parametrize("seed", range(8))
async def test_undo_and_redo_retrace_exactly_and_an_export_comes_back(club, service, seed):
    states = await random_history(club, random.Random(seed), 20)
    exported = await club.export()
    assert all(change.is_same for change in (await club.preview(exported)).races)
    await (fresh := Club(service, 2)).load(exported)
    assert results_in(await fresh.export()) == results_in(exported)
    assert await fresh.orders() == await club.orders()
    for expected in reversed(states[:-1]):
        await club.undo()
        assert await as_stored(club) == expected
    for expected in states[1:]:
        await club.redo()
        assert await as_stored(club) == expected


@pytest.mark.parametrize("seed", [0, 11, 24, 109])
async def test_changes_undone_out_of_order_leave_the_records_whole(club, seed):
    dice = random.Random(seed)
    await random_history(club, dice, 15)
    revision = (await club.context()).club.revision
    for _ in range(25):
        change = dice.choice(await undoing.history(await club.context()))
        with suppress(UserError):
            await (club.redo if change.undone else club.undo)(change.id)
        await assert_whole(club)
        await club.export()
    assert (await club.context()).club.revision > revision
