"""Which links are taken, and where requests may go."""

import asyncio
import re
from unittest.mock import Mock

import pytest
from aiohttp import web
from yarl import URL

from bot.service.following import control
from bot.service.following.web import FURTHER_HOSTS, Web, may_fetch
from bot.text import UserError
from bot.workers import reading
from tests.support.club import in_every_language, refused
from tests.support.following import publish
from tests.support.pages import series_page
from tests.support.pdfs import pdf_of, ruled
from tests.support.sail_scoring import sail_scoring_page
from tests.support.sites import EVENT, HALSAIL_MIRROR, PAGE, halsail_link, stand_in

RESULTS = series_page("Summer 2026", {"R1 - 6 May 2026": {"Auk": 30, "Tern": 31}})
OWN_PAGE = "https://results.club.example/summer.htm"
SAIL_SCORING = "https://app.sailscoring.ie/p/club/2026/summer"
SAIL_SCORING_RESULTS = sail_scoring_page({"Class 1": ["Auk Tern"], "Class 2": ["Jay Ibis"]})
ELSEWHERE = [
    "https://club.example/results/summer.htm",
    "https://{host}.club.example{path}",
    "https://not{host}{path}",
    "https://{host}@club.example{path}",
    "https://club.example\\@{host}{path}",
    "https://club.example#@{host}{path}",
    "https://user:secret@{host}{path}",
    "https://{host}:8443{path}",
    "https://{host}.{path}",
    "ftp://{host}{path}",
    "https://other.kxcdn.com{path}",
    "{other}{path}",
]


@pytest.fixture(params=[EVENT, PAGE, halsail_link(7), SAIL_SCORING])
def link(request, site):
    publish(site, Bay={"2026-05-06": {"Auk": 1}})
    site.pages[PAGE] = RESULTS
    site.pages[SAIL_SCORING] = SAIL_SCORING_RESULTS
    site.series[7] = ("Bay", "Summer", RESULTS)
    return request.param


def astray(link, other):
    url = URL(link)
    return [each.format(host=url.host, path=url.path, other=other.origin) for each in ELSEWHERE]


async def test_no_link_reaches_another_host(club, site, clock, link):
    async with stand_in(clock) as other:
        for wrong in [*astray(link, other), "x", "https://", "https://[", URL(link).host]:
            with refused("ailwave"):
                await club.offer(wrong)
        assert site.requests == other.requests == []
    for written in (link, f"<{link}>", link.replace("https", "http"), link[len("https://") :]):
        assert (await club.offer(written)).lines


async def test_no_redirect_reaches_another_host(club, site, clock, link):
    async with stand_in(clock) as other:
        another_site = PAGE if link != PAGE else EVENT
        for target in [*astray(link, other), link.replace("https", "http"), another_site]:

            async def redirect(request, target=target):
                return web.Response(status=302, headers={"Location": target})

            site.interfere = redirect
            site.requests.clear()
            with refused(URL(link).host):
                await club.offer(link)
            assert [request.host for request in site.requests] == [URL(link).host], target
        assert other.requests == []


def test_the_check_itself():
    hosts = ["halsail.com"]
    assert may_fetch(URL("https://HalSail.com:443/x"), hosts)
    for url in ("http://halsail.com", "http://halsail.com:443", "https://hаlsail.com"):
        assert not may_fetch(URL(url), hosts)


async def test_halsail_may_redirect_to_its_mirror(club, site):
    site.series[7] = ("Bay", "Summer", RESULTS)
    await club.follow(halsail_link(7))
    await club.at("2026-05-06 21:00")
    assert await club.orders("Bay") == ["Auk Tern"]
    assert {request.host for request in site.requests} == {"halsail.com", HALSAIL_MIRROR}
    assert all(re.fullmatch(r"Mozilla/5.0 \(fleetodds/[^()]+\)", r.agent) for r in site.requests)


async def test_only_the_operator_allows_a_further_host(club, site, monkeypatch):
    site.pages[OWN_PAGE] = RESULTS
    with refused("results.club.example", FURTHER_HOSTS):
        await club.offer(OWN_PAGE)
    monkeypatch.setenv(FURTHER_HOSTS, "other.example, Results.Club.example")
    with refused("not from club.example"):
        await club.offer("https://club.example/summer.htm")
    await club.follow(OWN_PAGE, "Bay")
    await club.at("2026-05-06 21:00")
    assert await club.orders("Bay") == ["Auk Tern"]

    monkeypatch.delenv(FURTHER_HOSTS)
    site.requests.clear()
    await club.ticks(6, days=1)
    assert site.requests == []
    (told,) = club.told
    assert FURTHER_HOSTS in told


async def test_a_pdf_is_followed(club, site):
    link = PAGE.replace(".htm", ".pdf")
    race = ["Race 1 - 6 May 2026", ruled("Place,Boat / 1,Auk / 2,Tern")]
    site.pages[link] = pdf_of("Summer Series", *race)
    await club.follow(link, "Bay")
    await club.at("2026-05-06 21:00")
    later = ["Race 2 - 13 May 2026", ruled("Place,Boat / 1,Tern / 2,Auk")]
    site.pages[link] = pdf_of("Summer Series", *race, *later)
    await club.at("2026-05-13 21:00")
    assert await club.orders("Bay") == ["Auk Tern", "Tern Auk"]
    assert await club.series() == [("Summer Series", 2)]


async def test_redirects_size_and_time_are_limited(club, site):
    site.pages[PAGE] = RESULTS
    given_up = asyncio.Event()

    async def odd(request):
        name = request.path.split("/")[-1].removesuffix(".htm")
        if name == "slow":
            await given_up.wait()
        if name == "huge":
            return web.Response(body=bytes(10_000_001))
        target = {"moved": "summer.htm", "loop": "loop.htm"}.get(name)
        return web.Response(status=302, headers={"Location": target}) if target else None

    site.interfere = odd
    assert (await club.offer(PAGE.replace("summer", "moved"))).lines == ["Summer 2026"]
    for name, phrase in {"loop": "from page to page", "huge": "10 MB", "x": "no such"}.items():
        with refused(phrase):
            await club.offer(PAGE.replace("summer", name))
    club.web = Web(site.origin, timeout_seconds=0.05)
    with refused("did not answer within"):
        await club.offer(PAGE.replace("summer", "slow"))
    given_up.set()


def answer_with(site, path, **response):
    async def interfere(request):
        return web.Response(**response) if request.path == path else None

    site.interfere = interfere


FORWARDS = '<script>var url = "https://halsail-1e484.kxcdn.com/Result/Public/8"; go(url)</script>'
LISTS = "<select class='ddsery' id='dd1'><option value='8'>Autumn</option></select>"


@pytest.mark.parametrize(
    ("pasted", "path", "response"),
    [
        ("www.halsail.com/Result/Club/35", "/Result/Club/35", {"text": FORWARDS}),
        ("halsail.com/result/event/7/", "/Result/Event/7", {"text": FORWARDS.replace('"', "'")}),
        ("halsail.com/Result/Class/7", "/Result/Class/7", {"text": LISTS}),
        (
            "halsail.com/Result/Class/7?from=club",
            "/Result/Class/7",
            {"status": 302, "headers": {"Location": "/Result/Public/8"}},
        ),
        ("halsail.com/Result/Overall/8", "", {}),
    ],
)
async def test_the_halsail_links_that_clubs_publish(club, site, pasted, path, response):
    site.series = {7: ("Pond", "Summer", None), 8: ("Bay", "Autumn", RESULTS)}
    answer_with(site, path, **response)
    offer = await club.offer(pasted)
    assert (offer.lines, offer.fleets) == (["Bay, Autumn = Bay"], ["Bay", "Pond"])
    await club.follow(pasted)
    await club.at("2026-05-06 21:00")
    assert await club.orders("Bay") == ["Auk Tern"]
    (followed,) = await control.matching(await club.context(), club.web, pasted)
    assert followed.link == halsail_link(8)


async def test_halsail_links_that_lead_to_no_series(club, site):
    answer_with(site, "/Result/Club/35", text="<p>This club has no results.</p>")
    with refused("no such series"):
        await club.offer("halsail.com/Result/Club/35")
    site.requests.clear()
    with refused("finished seasons", "this season's link"):
        await club.offer("https://archive.halsail.com/Result/Club/35")
    assert site.requests == []


async def test_a_sail_scoring_page_is_followed_but_not_a_list_of_them(club, site):
    site.pages[SAIL_SCORING] = SAIL_SCORING_RESULTS
    site.pages["https://app.sailscoring.ie/p/club"] = "<html><a href='2026/summer'>Summer</a>"
    with refused("open one and give its link"):
        await club.offer("app.sailscoring.ie/p/club/")
    await club.follow(f"{SAIL_SCORING}/#r1")
    await club.at("2026-05-06 21:00")
    assert await club.orders("Class 1") == ["Auk Tern"]
    assert await club.orders("Class 2") == ["Jay Ibis"]


@pytest.mark.parametrize("folder", ["club", "club/", "club/2026", "St.Ives", ""])
async def test_a_sailwave_folder_is_refused(club, site, folder):
    with refused("folder", "ends in .htm"):
        await club.offer(f"https://www.sailwave.com/results/{folder}")
    assert site.requests == []


async def test_the_servers_charset_is_used(club, site):
    page = series_page("Summer 2026", {"R1 - 6 May 2026": {"Żółw": 30, "Łoś": 31}})
    kind = {"Content-Type": "text/html; charset=windows-1250"}
    answer_with(site, URL(PAGE).path, body=page.encode("cp1250"), headers=kind)
    await club.follow(PAGE, "Bay")
    await club.at("2026-05-06 21:00")
    assert await club.orders("Bay") == ["Żółw Łoś"]


@pytest.mark.parametrize(
    ("status", "passes"), [(401, False), (403, False), (429, True), (503, True)]
)
async def test_only_passing_trouble_is_said_to_pass(club, site, status, passes):
    answer_with(site, URL(PAGE).path, status=status)
    with pytest.raises(UserError) as refusal:
        await club.offer(PAGE)
    said = in_every_language(refusal.value.text)
    assert f"HTTP {status}" in said
    assert ("usually passes" in said, "refuses" in said) == (passes, not passes)


async def test_an_unchanged_page_is_read_once(club, site, monkeypatch):
    run = Mock(wraps=reading.run_in_process)
    monkeypatch.setattr(reading, "run_in_process", run)
    for title in ("Read once", "Read once", "Read anew"):
        site.pages[PAGE] = series_page(title, {"R1 - 6 May 2026": {"Auk": 30, "Tern": 31}})
        assert (await club.offer(PAGE)).lines == [title]
    assert (len(site.requests), run.call_count) == (3, 2)
