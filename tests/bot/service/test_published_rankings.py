"""Pages that rank on something other than the sum, rank nobody, or leave their discards unsaid."""

import json
import random

import pytest

from bot.present.standings import scores_page
from bot.service.series.published import published_discards
from tests.support.club import ENGLISH
from tests.support.samples import class_payload
from tests.support.series import as_json, asked, reply, set_series, standings, table

PERCENTAGES = """Twilight Series 2025
Pos,Boat,2025-05-07,2025-05-14,2025-05-21,2025-05-28,Score %
1,Auk,1,DNC,DNC,1,100
2,Brant,2,1,1,2,87.5
3,Coot,3,2,2,3,55
4,Dunlin,4,3,3,4,30
NQ,Eider,5,DNC,DNC,DNC,
"""
NOBODY_QUALIFIED = """Twilight Series 2025
Pos,Boat,2025-05-07,2025-05-14,Total
NQ,Auk,1,2,3
NQ,Brant,2,1,3
NQ,Coot,3,3,6
"""


async def test_a_page_of_averages_is_the_table(club, data):
    await club.load(data / "cases/average.csv", course="Bay")
    assert await table(club) == (
        "1 Nora Quill 1.25, 2 Owen Tarn 1.67, 3 Pia Holt 2.2, 4 Rui Sand 3.4, 5 Sia Moss 4.33"
    )
    assert "ranked on “Average”" in await reply(club)


async def test_percentages_stand_under_their_own_heading_and_are_not_simulated(club, clock):
    clock.set("2025-05-28 22:00")
    await club.load(PERCENTAGES, course="Bay")
    await set_series(club, races=6, discards="none")
    text = await reply(club)
    assert "ranked on “Score %”" in text
    assert "1 Auk · 100\n2 Brant · 87.5\n3 Coot · 55\n4 Dunlin · 30\n– Eider · –" in text
    assert not any(row["title"] or row["cannot_win"] for row in await as_json(club))
    await set_series(club, races=4)
    assert "Auk won the series" in await reply(club)


async def test_sums_crown_nobody_in_a_series_that_is_ranked_on_something_else(club):
    await club.load(PERCENTAGES, course="Bay")
    await set_series(club, races=4, discards="none")
    await club.edit("2025-05-28", "Dunlin", code="DSQ")
    assert not (await standings(club)).champions
    assert "This table adds up the points" in await reply(club)
    assert "This table adds up the points" in scores_page(ENGLISH, await asked(club)).card.as_text()


@pytest.mark.parametrize("case", ["all-dnq.csv", None])
async def test_a_page_that_ranks_nobody_has_no_champion(club, request, case):
    page = request.getfixturevalue("data") / "cases" / case if case else NOBODY_QUALIFIED
    await club.load(page, course="Bay")
    await set_series(club, races=len((await standings(club)).races))
    assert not any(row["ranked"] or row["has_won"] or row["title"] for row in await as_json(club))
    assert "ranks nobody" in await reply(club)


async def test_a_grid_with_no_totals_says_nothing_of_its_discards(club):
    rows = ["Auk,1,1,1,RET", "Brant,2,2,2,1", "Coot,3,3,3,2", "Dunlin,4,4,4,3", "Eider,5,5,5,4"]
    heading = "Boat,2026-05-06,2026-05-13,2026-05-20,2026-05-27"
    await club.load("\n".join([heading, *rows]), course="Bay")
    await set_series(club, races=4)
    assert "before discards" in await reply(club)
    assert not (await standings(club)).champions


def ranked_payload(orders, discards):
    """A class with ranks and no word of discards. Ties go as in rule A8."""

    def merit(boat):
        places = [order.index(boat) + 1 for order in orders]
        counted = sorted(places)[: len(places) - discards]
        return sum(counted), counted, places[::-1]

    races = {
        f"2026-05-{day:02}": {boat: place for place, boat in enumerate(order, start=1)}
        for day, order in enumerate(orders, start=1)
    }
    payload = class_payload("Big", races, timed=False)
    ranked = sorted(orders[0], key=merit)
    for entry in payload["EntryResults"]:
        entry["Rank"] = str(ranked.index(entry["TeamName"]) + 1)
    return json.dumps(payload).replace('"Points": "1.0", ', "")


@pytest.mark.parametrize("seed", range(3))
async def test_discards_that_are_inferred_from_ranks_never_go_down(club, seed):
    dice = random.Random(seed)
    orders = [dice.sample(["Auk", "Brant", "Coot", "Dunlin", "Eider"], 5) for _ in range(12)]
    inferred = []
    for sailed in range(4, 13):
        await club.load(ranked_payload(orders[:sailed], sailed // 4), course="Bay")
        inferred.append((await standings(club)).table.discards)
    assert inferred == sorted(inferred)
    assert 0 < inferred[-1] <= 3
    days = (f"2026-05-{day:02}" for day in range(4, 13))
    assert [(await standings(club, date=day)).table.discards for day in days] == inferred


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("as_grid", [True, False])
async def test_an_edit_or_a_void_changes_no_discard_that_the_ranks_show(club, seed, as_grid):
    dice = random.Random(seed)
    orders = [dice.sample(["Auk", "Brant", "Coot", "Dunlin", "Eider"], 5) for _ in range(9)]
    for sailed in range(4, 10):
        file = ranked_payload(orders[:sailed], sailed // 4)
        await club.load(grid_of(file, orders[:sailed]) if as_grid else file, course="Bay")

    async def shown():
        return published_discards((await standings(club)).series)

    before = await shown()
    assert any(before.values())
    await club.edit("2026-05-02", orders[1][0], code="DSQ")
    assert await shown() == before
    await club.void("2026-05-03")
    assert await shown() == before


def grid_of(payload, orders):
    """The same ranks and places, as a spreadsheet with no totals."""
    days = (f"2026-05-{day:02}" for day in range(1, len(orders) + 1))
    ranks = sorted((each["Rank"], each["TeamName"]) for each in json.loads(payload)["EntryResults"])
    rows = ([rank, boat, *(str(each.index(boat) + 1) for each in orders)] for rank, boat in ranks)
    return "\n".join(map(",".join, [["Rank", "Boat", *days], *rows]))


async def test_a_blank_stays_blank_beside_a_percentage(club):
    await club.load(PERCENTAGES.replace("1,DNC,DNC,1", "1,,,1"), course="Bay")
    (auk, *_) = await as_json(club)
    assert [score["points"] for score in auk["scores"]] == [1, None, None, 1]


@pytest.mark.parametrize("heading", ["Score", "Total"])
async def test_a_percentage_is_told_by_its_figures_under_any_heading(club, heading):
    await club.load(PERCENTAGES.replace("Score %", heading).replace("DNC", ""), course="Bay")
    assert f"ranked on “{heading}”" in await reply(club)


async def test_an_average_is_told_by_its_figures_on_a_page_with_no_ranks(club):
    page = "Båd;6/5/26;13/5/26;20/5/26;Gns.\nAlk;1;;1;1\nBlis;2;1;2;1,67\nTerne;3;2;;2,5"
    await club.load(page, course="Bay")
    assert await table(club) == "1 Alk 1, 2 Blis 1.67, 3 Terne 2.5"
