"""A correction is about what happened on the water, so it reaches every scoring and series."""

import datetime as dt

import pytest

from bot.present.results import edited_card
from bot.service.admin import boats, courses, results
from bot.service.admin.editing import Wanted
from bot.service.forecasts.when import When
from storage.decisions import RaceEdit, Voiding
from tests.support.club import ENGLISH, refused, weeks
from tests.support.pages import series_page
from tests.support.series import table

IRC = {
    "R1 - 2026-05-06": {"Auk": 40, "Brant": 41, "Coot": 42, "Diver": "DNF"},
    "R2 - 2026-05-13": {"Brant": 30, "Auk": 31, "Coot": 32, "Diver": 33},
}
HPH = {
    "R1 - 2026-05-06": {"Auk": 35, "Coot": 36, "Brant": 37, "Diver": "DNF"},
    "R2 - 2026-05-13": {"Coot": 20, "Auk": 21, "Diver": 22, "Brant": 23},
}


def both(irc=IRC, hph=HPH, timed=True):
    first = series_page("May", irc, "IRC", timed)
    second = series_page("May", hph, "HPH", timed)
    return first.replace("</body></html>", second.partition("</h1>")[2])


async def first_races(club):
    return [(await club.orders(course))[0] for course in ("IRC", "HPH")]


@pytest.mark.parametrize("timed", [True, False])
@pytest.mark.parametrize("course", ["IRC", "HPH", None])
async def test_a_disqualification_holds_for_both_scorings(club, course, timed):
    await club.load(both(timed=timed))
    assert await table(club, course="HPH") == "1 Coot 3, 2 Auk 3, 3 Brant 7, 4 Diver 8"
    await club.edit("R1", "Auk", course, code="DSQ")
    assert await first_races(club) == ["Brant Coot", "Coot Brant"]
    assert await table(club, course="HPH") == "1 Coot 2, 2 Brant 6, 3 Auk 7, 4 Diver 8"
    assert await table(club, course="IRC") == "1 Brant 2, 2 Coot 5, 3 Auk 7, 4 Diver 9"
    await club.undo()
    assert await first_races(club) == ["Auk Brant Coot", "Auk Coot Brant"]


async def test_the_reply_shows_both_scorings(club):
    await club.load(both())
    edited = await club.edit("R1", "Auk", "IRC", code="RET")
    reply = edited_card(ENGLISH, edited, Wanted("Auk", "RET")).as_text()
    assert "it is the same start: HPH" in reply
    assert reply.count("RET") == 2


@pytest.mark.parametrize(
    "wanted", [{"place": 3}, {"time": "0:50:00"}, {"points": 9}, {"remove": True}]
)
async def test_places_times_and_points_stay_with_their_own_course(club, wanted):
    await club.load(both())
    before = await table(club, course="IRC"), await table(club, course="HPH")
    with refused("several races"):
        await club.edit("R1", "Auk", **wanted)
    await club.edit("R1", "Auk", "IRC", **wanted)
    assert await table(club, course="IRC") != before[0]
    assert await table(club, course="HPH") == before[1]


async def test_a_void_and_a_date_hold_for_both_scorings(club):
    await club.load(both())
    await club.edit("R2", course="HPH", date="2026-05-14")
    await club.void("R1", "IRC")
    assert [race.date for race in await club.races()] == [dt.date(2026, 5, 14)] * 2
    await results.set_void(await club.context(), "R1", When("HPH"), False)
    assert len(await club.races()) == 4


async def test_making_the_same_edit_on_both_changes_nothing_more(club):
    await club.load(both())
    for change in (
        lambda course: club.edit("R1", "Auk", course, code="DSQ"),
        lambda course: club.edit("2026-05-13", course=course, date="2026-05-14"),
        lambda course: club.void("R2", course),
    ):
        await change("IRC")
        once = (await club.context()).results
        await change("HPH")
        assert (await club.context()).results is once


async def test_redress_can_be_given_other_points_in_each_scoring(club):
    await club.load(both())
    await club.edit("R1", "Diver", "IRC", code="RDG", points=1.5)
    await club.edit("R1", "Diver", "HPH", code="RDG", points=2.5)
    assert "Diver 5.5" in await table(club, course="IRC")
    assert "Diver 5.5" in await table(club, course="HPH")


@pytest.mark.parametrize("timed", [True, False])
async def test_a_reinstated_boat_gets_her_own_place_back_in_the_other_scoring(club, timed):
    await club.load(both(timed=timed))
    await club.edit("R2", "Auk", "IRC", code="DSQ")
    await club.edit("R2", "Coot", "IRC", code="RET")
    await club.edit("R2", "Auk", "IRC", place=2)
    assert (await club.orders("HPH"))[1] == "Auk Diver Brant"


async def test_a_scoring_with_no_time_for_a_reinstated_boat_asks_for_her_place(club):
    await club.load(both())
    edited = await club.edit("R1", "Diver", "IRC", place=1)
    assert await first_races(club) == ["Diver Auk Brant Coot", "Auk Coot Brant"]
    assert (
        "Diver still has no place in HPH" in edited_card(ENGLISH, edited, Wanted("Diver")).as_text()
    )


async def test_a_pasted_code_holds_for_both_scorings(club):
    await club.load(both())
    await club.load(typed="Auk DSQ", course="IRC", date="2026-05-06", race_is="same")
    assert await first_races(club) == ["Brant Coot", "Coot Brant"]


async def test_a_scoring_that_comes_later_gets_the_correction(club):
    await club.load(series_page("May", IRC, "IRC"))
    await club.edit("R1", "Auk", code="DSQ")
    await club.load(series_page("May", HPH, "HPH"))
    assert await first_races(club) == ["Brant Coot", "Coot Brant"]


async def test_an_upload_keeps_or_replaces_the_correction_in_both_scorings(club):
    await club.load(both())
    await club.edit("R1", "Auk", "IRC", code="DSQ")
    await club.load(both(), edits="keep")
    assert await first_races(club) == ["Brant Coot", "Coot Brant"]
    await club.load(series_page("May", IRC, "IRC"), edits="replace")
    assert await first_races(club) == ["Auk Brant Coot", "Auk Coot Brant"]


async def test_the_same_start_is_found_where_the_scorings_number_their_races_apart(club):
    irc = dict(zip(["R1 - 2026-05-06", "R2 - 2026-05-06"], IRC.values(), strict=True))
    hph = dict(zip(["R4 - 2026-05-06", "R5 - 2026-05-06"], HPH.values(), strict=True))
    await club.load(both(irc, hph))
    await club.edit("R2", "Coot", "IRC", code="DSQ")
    assert await club.orders("HPH") == ["Auk Coot Brant", "Auk Diver Brant"]


async def test_undated_scorings_share_a_correction(club):
    irc, hph = ({heading[:2]: race for heading, race in each.items()} for each in (IRC, HPH))
    await club.load(both(irc, hph), season=2026)
    await club.edit("R2", "Coot", "IRC", code="DSQ")
    assert await club.orders("HPH") == ["Auk Coot Brant", "Auk Diver Brant"]


async def test_a_boat_that_the_other_scoring_lacks_is_not_added_to_it(club):
    hph = {heading: {b: x for b, x in race.items() if b != "Auk"} for heading, race in HPH.items()}
    await club.load(both(hph=hph))
    await club.edit("R1", "Auk", place=2)  # only IRC has her, so there is no question
    await club.edit("R2", "Auk", code="DSQ")
    assert await club.boats("HPH") == ["Brant", "Coot", "Diver"]


async def test_a_finish_that_is_taken_away_on_one_course_allows_a_merge(club):
    await club.load(both())
    for race in ("R1", "R2"):
        await club.edit(race, "Coot", "IRC", code="DNC")
    await boats.merge(await club.context(), "Coot", "Auk")
    assert await club.boats("HPH") == ["Auk", "Brant", "Diver"]


async def test_edits_that_were_stored_by_an_earlier_release_stay_on_their_course(club):
    await club.load(both())
    first, second = await club.races("IRC")
    stored = [RaceEdit(first.id, date=dt.date(2026, 5, 7)), Voiding(second.id)]
    await (await club.context()).commit("edit", "", stored)
    assert [race.date.day for race in await club.races("HPH")] == [6, 13]


async def test_an_edit_asks_for_the_course_only_if_several_have_the_boat(club):
    await club.load(weeks("Auk Brant Coot"))
    await club.load(weeks("Gull Tern Coot Skua", course="Sound"))
    await club.edit("R1", "tern", place=1)
    assert await club.orders() == ["Auk Brant Coot", "Tern Gull Coot Skua"]
    for boat in ("Coot", "Newcomer"):
        with refused("several races"):
            await club.edit("R1", boat, code="DSQ")


async def test_the_same_start_is_found_by_its_time_where_one_scoring_lacks_a_race(club):
    first, second = "2026-05-06 at 18:00", "2026-05-06 at 19:00"
    irc = dict(zip([f"R1 - {first}", f"R2 - {second}"], IRC.values(), strict=True))
    await club.load(both(irc, {f"R1 - {second}": HPH["R2 - 2026-05-13"]}), scoring="all")
    await club.edit("R1", "Auk", "IRC", code="DSQ")
    await club.edit("R2", "Coot", "IRC", code="DSQ")
    assert await club.orders("HPH") == ["Auk Diver Brant"]


async def test_a_race_with_a_mistyped_date_is_the_same_start_once_that_is_mended(club):
    await club.load(both())
    third = {"Auk": 50, "Brant": 51, "Coot": 52}
    await club.load(both(IRC | {"R3 - 2026-05-20": third}, HPH | {"R3 - 2026-05-27": third}))
    await club.edit("R3", course="HPH", date="2026-05-20")
    await club.edit("R3", "Auk", code="DSQ")
    assert (await club.orders("IRC"))[2] == (await club.orders("HPH"))[2] == "Brant Coot"


@pytest.mark.parametrize("wanted", [{"place": 3}, {"points": 9}, {"remove": True}])
async def test_a_merged_sibling_brings_its_codes_but_not_its_places_or_points(club, wanted):
    await club.load(both())
    await club.edit("R2", "Diver", "HPH", code="DSQ")
    await club.edit("R1", "Auk", "HPH", **wanted)
    await courses.merge(await club.context(), "HPH", "IRC")
    assert await club.orders("IRC") == ["Auk Brant Coot", "Brant Auk Coot"]
    assert await table(club) == "1 Brant 3, 2 Auk 3, 3 Coot 6, 4 Diver 10"
    await club.edit("R1", "Auk", place=2)
    assert (await club.orders("IRC"))[0] == "Brant Auk Coot"
