"""Which links are taken, and where requests may go."""

import asyncio

import pytest
from aiohttp import web
from yarl import URL

from bot.service.following.web import FURTHER_HOSTS, Web, may_fetch
from tests.support.club import refused
from tests.support.following import publish
from tests.support.pages import series_page
from tests.support.sites import EVENT, HALSAIL_MIRROR, PAGE, halsail_link, stand_in

RESULTS = series_page("Summer 2026", {"R1 - 6 May 2026": {"Auk": 30, "Tern": 31}})
OWN_PAGE = "https://results.club.example/summer.htm"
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


@pytest.fixture(params=[EVENT, PAGE, halsail_link(7)])
def link(request, site):
    publish(site, Bay={"2026-05-06": {"Auk": 1}})
    site.pages[PAGE] = RESULTS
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
    assert all(request.agent.startswith("fleetodds/") for request in site.requests)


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


async def test_redirects_size_and_time_are_limited(club, site):
    site.pages[PAGE] = RESULTS
    given_up = asyncio.Event()

    async def odd(request):
        name = request.path.split("/")[-1]
        if name == "slow":
            await given_up.wait()
        if name == "huge":
            return web.Response(body=bytes(10_000_001))
        target = {"moved": "summer.htm", "loop": "loop"}.get(name)
        return web.Response(status=302, headers={"Location": target}) if target else None

    site.interfere = odd
    assert (await club.offer(PAGE.replace("summer.htm", "moved"))).lines == ["Summer 2026"]
    for name, phrase in {"loop": "from page to page", "huge": "10 MB", "x": "no such"}.items():
        with refused(phrase):
            await club.offer(PAGE.replace("summer.htm", name))
    club.web = Web(site.origin, timeout_seconds=0.05)
    with refused("did not answer within"):
        await club.offer(PAGE.replace("summer.htm", "slow"))
    given_up.set()
