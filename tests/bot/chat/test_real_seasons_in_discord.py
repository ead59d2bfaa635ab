"""Real seasons, week by week through Discord, with no `/series set`."""

import re
from statistics import median

import pytest

from bot.service.context import Context
from bot.service.endings.questions import open_questions
from bot.service.endings.watching import recent_series
from tests.support.chat import text_of
from tests.support.club import Club
from tests.support.replays import (
    custom_ids,
    direct_messages,
    finales,
    first_clubs_nights,
    howths_nights,
    live_through,
    upload,
)


@pytest.fixture(autouse=True)
def no_charts(monkeypatch):
    async def draw(*_):
        return b"a chart"

    monkeypatch.setattr(Context, "draw", draw)


def truthful_admin(chat, server, last_days, discards=None):
    """Answers each evening's questions. `last_days` is each series' true one, by its name."""

    async def answer(day):
        while asked := await open_questions(await server.club.context()):
            question = asked[0]
            message = (await direct_messages(server))[-1]
            button, *others = (i for i in custom_ids(message, "ending:") if question.id in i)
            admin = server.admin.user
            if question.kind == "discards":
                await admin.select(message, [str(discards)], custom_id=button)
            elif question.last_race.date in last_days[question.series[0].name]:
                await admin.click(message, custom_id=button)
            else:
                await admin.submit_modal(await admin.click(message, custom_id=others[0]), {})
        await chat.tick()

    return answer


def champion_by_hand(data, year, course, discards=5):
    """Places summed from the file, with the entries plus one for a race not finished."""
    rows = [line.split(",") for line in (data / "club/results.csv").read_text("utf-8").split("\n")]
    rows = [row for row in rows if row[:2] == [year, course]]
    boats = {row[4] for row in rows}
    points = {boat: [] for boat in boats}
    for day in {row[2] for row in rows}:
        times = {row[4]: float(row[7]) for row in rows if row[2] == day and row[7] and not row[6]}
        for boat in boats:
            ahead = sum(other < times[boat] for other in times.values()) if boat in times else None
            points[boat].append(len(boats) + 1 if ahead is None else ahead + 1)
    return min(boats, key=lambda boat: sum(sorted(points[boat])[:-discards]))


async def test_the_first_clubs_two_seasons(chat, server, clock, data):
    nights = first_clubs_nights(data)
    last_days = {max(day for day in nights if day.year == year) for year in (2025, 2026)}
    admin = truthful_admin(chat, server, dict.fromkeys(["Stor Bane", "Lille Bane"], last_days), 5)
    asked_on = []

    async def evening(day):
        if await open_questions(await server.club.context()):
            asked_on.append(str(day))
        await admin(day)

    await server.set_up()
    await live_through(chat, server, clock, nights, each_evening=evening)
    assert asked_on == ["2025-07-11", "2025-10-10", "2026-09-23"]  # none in the summer of 2026
    assert sorted(
        re.match(r"(.*)\n🏆 (.*) wins", text_of(m)).groups() for m in finales(server)
    ) == [
        (f"{course} {year}", champion_by_hand(data, year, course))
        for course in ("Lille Bane", "Stor Bane")
        for year in ("2025", "2026")
    ]

    posts = [text_of(m) for m in server.posts() if m not in finales(server)]
    lines = [[line for line in post.splitlines() if line] for post in posts]
    assert len(posts) == 68
    assert median(map(len, lines)) <= 18
    odds_at = [
        n for post in lines for n, line in enumerate(post, 1) if line.startswith("Chance to")
    ]
    assert len(odds_at) > 50
    assert max(odds_at) < 8
    assert 0 < sum("⭐" in post for post in posts) < len(posts) / 3


async def test_howths_season(chat, server, clock, data):
    published = Club(server.club.service, 1)
    for page in sorted((data / "howth").iterdir()):
        await upload(published, page)
    champions = sorted(
        (final.name.partition(" / ")[2], line.boat)
        for final in recent_series(await published.context())
        for line in final.lines
        if line.rank == 1
    )
    nights = howths_nights(data)
    last_days = {
        final.name: {final.last_race.date or max(nights)}
        for final in recent_series(await published.context())
    }
    await server.set_up()
    admin = truthful_admin(chat, server, last_days)
    await live_through(chat, server, clock, nights, each_evening=admin)
    told = "\n".join(map(text_of, finales(server)))
    named = re.findall(r"🏆 (.*) (?:wins|share) (?:Club Racing 2024 / )?(.*)", told)
    assert sorted((series, boat) for boats, series in named for boat in boats.split(" and ")) == (
        champions
    )


@pytest.mark.parametrize("nights_of", [first_clubs_nights, howths_nights])
async def test_with_no_answers_chances_stop_after_15_days(chat, server, clock, data, nights_of):
    kept_running = set()

    async def evening(day):
        for standings in recent_series(await server.club.context()):
            if standings.races_left != 0 and (day - standings.last_race.date).days > 15:
                kept_running.add(str(standings.last_race.date))

    await live_through(chat, server, clock, nights_of(data), each_evening=evening)
    # In 2026 the first club's summer break is known from the season before.
    assert kept_running == ({"2026-06-24"} if nights_of is first_clubs_nights else set())
