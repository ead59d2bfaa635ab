"""Real seasons on a fake clock, with restarts and failed requests and nobody watching."""

import copy
import datetime as dt
import json
import random
import re
from itertools import pairwise

import pytest
from aiohttp import web

from bot.readers import read_file
from bot.readers.dates import readings
from bot.service.forecasts.when import Moment
from bot.service.posting.poster import Poster
from bot.service.series.standings import every_series
from tests.bot.service.test_published_figures import RENAMED, assert_expected_fleet
from tests.support.club import Club
from tests.support.editions import edition
from tests.support.sites import EVENT, PAGE, halsail_link


class Board:
    """Notes each post, and draws nothing."""

    def __init__(self, clock):
        self.sent = []
        self.sent_at = {}
        self.corrected = []
        self._clock = clock

    async def newest_message(self, channel_id):
        return len(self.sent)

    async def find(self, post, others):
        return None

    async def send(self, post, report):
        self.sent.append(post)
        self.sent_at[post.course_name, post.day] = self._clock()
        return len(self.sent)

    async def correct(self, post, report):
        self.corrected.append((post.course_name, str(post.day)))


class Replay:
    def __init__(self, club):
        self.club = club
        self.board = Board(club.clock)
        self.failed = 0
        self.restarts = 0
        self._dice = random.Random(6)

    async def begin(self):
        await self.club.set(channel_id=1)
        self.club.site.interfere = self._flaky
        self.club.site.requests.clear()

    async def _flaky(self, request):
        if self._dice.random() > 0.03:
            return None
        self.failed += 1
        return web.Response(status=500)

    async def at(self, day, *times):
        for time in times:
            self.club.clock.set(f"{day} {time}")
            if self._dice.random() < 0.1:
                self.club.restart()
                self.restarts += 1
            await self.club.tick()
            await Poster(await self.club.context(), self.board).deliver()

    async def after_racing(self, day):
        await self.at(day, "20:30", "21:00", "22:00", "22:55")
        await self.at(day + dt.timedelta(days=1), "09:00", "11:00")


@pytest.fixture
def replay(club):
    replay = Replay(club)
    yield replay
    assert replay.failed
    assert replay.restarts


async def outcome(club):
    """Every result, and each series' table."""
    context = await club.context()
    (course,) = context.results.courses.values()
    moment = Moment(course, course.races[-1].season, None)
    tables = {
        standings.name: [
            (line.rank, line.name, line.net, line.total, line.scores) for line in standings.lines
        ]
        for standings in every_series(context, moment)
    }
    return [(race.order, race.codes_and_times) for race in course.races], tables


async def test_a_killaloe_series_that_grows_week_by_week(club, service, site, replay, data):
    page = data / "seasons/killaloe/2024_summer_super_series.htm"  # 16 races, and no dates
    thursdays = [dt.date(2024, 7, 11) + dt.timedelta(weeks=n) for n in range(8)]
    club.clock.set("2024-07-01 12:00")
    await club.set(weekday=3)
    site.pages[PAGE] = "<html><body>Results will appear here</body></html>"
    await club.follow(PAGE, "Dinghies")
    await replay.begin()
    for week, day in enumerate(thursdays, 1):
        await replay.at(day, "09:00", "19:00")
        grown = edition(page, 2 * week) or page.read_bytes()
        site.pages[PAGE], stamps = re.subn(rb"August 29(?=, 2024)", f"{day:%B %d}".encode(), grown)
        assert stamps
        await replay.after_racing(day)
        if week == 2:
            winner = (await club.races())[2].order[0][0]
            await club.edit("R3", winner, code="DSQ")

    uploaded = Club(service, 2)
    await uploaded.load(page, course="Dinghies", season=2024)
    await uploaded.edit("R3", winner, code="DSQ")
    assert (await club.races())[2].results[winner].code == "DSQ"
    assert await outcome(club) == await outcome(uploaded)
    assert [race.date for race in await club.races()] == sorted(thursdays * 2)
    assert [post.day for post in replay.board.sent] == thursdays
    assert club.told == []


def week_of(day):
    """The Tuesday of its post."""
    return day + dt.timedelta(days=(1 - day.weekday()) % 7)


async def test_the_dublin_ilca_season(club, service, site, replay, data):
    """Eight links, and each race on three of them. A week's two race days share its post."""
    pages = dict(enumerate(sorted((data / "seasons/dublin-ilca").iterdir()), 171))
    days = {}
    for key, page in pages.items():
        (series,) = read_file(page.read_bytes(), {}).series
        days[key] = [dt.date(*readings(race.date)["dmy"]) for race in series.races]
        site.series[key] = (series.fleet, series.title, "<div>No results yet</div>")
    race_days = sorted({day for own in days.values() for day in own})
    club.clock.set("2024-03-20 12:00")
    await club.set(weekday=1)
    offer = await club.offer(halsail_link(171))
    await club.follow(halsail_link(171), lines=[option.feed.name for option in offer.options])
    await replay.begin()
    for day in race_days:
        for key in (key for key in pages if day in days[key]):
            grown = edition(pages[key], sum(other <= day for other in days[key]))
            assert grown or day == days[key][-1]
            site.series[key] = (*site.series[key][:2], grown or pages[key].read_bytes())
        await replay.at(day, "20:00", "20:55", "22:00")
        if week_of(day) not in race_days:
            await replay.at(week_of(day), "22:00")

    uploaded = Club(service, 2)
    await uploaded.load(*pages.values())
    races, tables = await outcome(club)
    assert (len(races), len(tables)) == (47, 8)
    assert (races, tables) == await outcome(uploaded)
    assert await club.days() == [str(race.date) for race in await uploaded.races()]
    assert [r.label for r in await club.races()] == [r.label for r in await uploaded.races()]
    for day in race_days:
        assert sum(post.first_day <= day <= post.day for post in replay.board.sent) == 1
    assert [post.day for post in replay.board.sent] == sorted(
        {week_of(d): d for d in race_days}.values()
    )
    for told in club.told:  # of nights with no racing, or of a failed request after one
        awaited = re.findall(r"\d{4}-\d\d-\d\d", told)
        assert "waiting for the results" in told or "HTTP 500" in told
        assert set(awaited).isdisjoint(map(str, race_days))


def revealed(payload, races):
    shown = copy.deepcopy(payload)
    for entry in shown["EntryResults"]:
        entry["EntryRaceResults"] = [
            r if r.get("OverallRaceIndex", 0) <= races else {} for r in entry["EntryRaceResults"]
        ]
    return shown


async def test_the_first_clubs_2026(club, site, replay, data):
    files = sorted(data.glob("club/manage2sail/*"))
    payloads = {p["RegattaName"]: p for p in (json.loads(f.read_text("utf-8")) for f in files)}
    infos = payloads["Stor bane 1"]["RaceInfos"]
    days = sorted(dt.date.fromisoformat(info["StartDate"][:10]) for info in infos)

    def publish(sailed, names=payloads):
        for name in names:
            site.classes[name] = revealed(payloads[name], sailed)
        if sailed in (7, 8):  # race 7 has a wrong time for two weeks
            wrong = site.classes["Stor bane 1"]["EntryResults"][0]["EntryRaceResults"][6]
            wrong["CorrectedTimeMs"] = 9_999_000

    club.clock.set("2026-03-20 12:00")
    publish(0)
    await club.follow(EVENT)
    await replay.begin()
    for sailed, day in enumerate(days, 1):
        publish(sailed, [name for name in payloads if (name, sailed) != ("Lille bane 2", 6)])
        await replay.at(day, "20:45", "21:15", "22:10")
        publish(sailed)  # one class is once scored the next morning
        await replay.at(day + dt.timedelta(days=1), "09:00", "10:00", "12:00")
    await replay.at("2026-10-01", "12:00")

    board = replay.board
    assert len(board.sent) == 34
    assert board.sent_at.keys() == {(c, day) for c in ("Stor bane", "Lille bane") for day in days}
    assert sorted(board.corrected) == [("Stor bane", "2026-06-10"), ("Stor bane", "2026-06-17")]
    assert board.sent_at["Lille bane", days[5]].date() == dt.date(2026, 6, 4)
    starts = [request.at for request in site.requests if "api" not in request.path]
    assert min(later - earlier for earlier, later in pairwise(starts)) >= dt.timedelta(minutes=25)
    assert club.told == []
    await assert_expected_fleet(club, [2026], renamed=RENAMED)
