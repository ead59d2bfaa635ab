"""When a series has ended, who is its champion, and what the next series assumes from it."""

import pytest

from bot.present.standings_rules import assumed_line
from tests.support.club import ENGLISH, weeks
from tests.support.series import as_json, reply, series_page, set_series, standings, titled

FOUR = ["A B C", "A C B", "A B C", "A B C"]  # on the Wednesdays of 6 to 27 May


async def champions(club, name=None, **when):
    return [line.name for line in (await standings(club, name, **when)).champions]


@pytest.mark.parametrize(
    ("day", "winners"), [("2026-06-03", ["A"]), ("2026-06-17", ["A"]), ("2026-06-06", [])]
)
async def test_a_series_ends_when_a_new_one_takes_its_weekday(club, day, winners):
    await club.load(titled("May", *FOUR), titled("June", "C B A", start=day))
    assert await champions(club, "May") == winners
    assert await champions(club, "May", date="2026-06-02") == []


async def test_a_series_that_races_again_had_not_ended(club):
    await club.load(titled("May", *FOUR), titled("Cup", "C B A", start="2026-06-03"))
    await club.load(titled("May", "B A C", start="2026-06-10").replace("R1", "R5"))
    assert (await champions(club, "May"), await champions(club, "Cup")) == ([], [])


async def test_a_typed_race_ends_no_series(club):
    await club.load(titled("May", "Auk Brant", "Auk Brant"))
    await club.load(typed="Brant\nAuk", date="2026-05-20")
    assert not (await standings(club, "May")).ended


async def test_a_series_that_runs_beside_another_does_not_end_it(club):
    await club.load(titled("Morning", "A B C"))
    await club.load(titled("Afternoon", "C B A", "B C A").replace(",R", ",R1"))
    assert not (await standings(club, "Morning")).ended


async def test_a_stated_length_outlasts_a_cup_but_not_a_whole_new_series(club):
    await club.load(titled("May", *FOUR))
    await set_series(club, races=8, discards="none")
    await club.load(titled("June", "C B A", "B C A", start="2026-06-03"))
    assert (await standings(club, "May", date="2026-06-03")).races_left == 4
    assert await champions(club, "May") == ["A"]


async def test_an_undated_series_ends_only_after_weeks_without_a_race(club):
    def page(title, day, rows):
        html = series_page(f"{title} 2026", ["", ""], rows)
        stamp = f'<h3 class="seriestitle">Results are provisional as of 21:00 on {day}</h3>'
        return html.replace("</h1>", f"</h1>{stamp}")

    await club.load(page("Spring", "May 6, 2026", ["1,Auk,1,1,1,2,2", "2,Coot,2,2,2,4,4"]))
    await club.load(page("Sprint", "May 10, 2026", ["1,Coot,2,1,1,2,2", "2,Eider,3,2,2,4,4"]))
    assert await champions(club, "Spring") == []
    assert (await standings(club, "Sprint")).rules.races == 2
    await club.load(page("Summer", "June 10, 2026", ["1,Eider,3,1,1,2,2", "2,Auk,1,2,2,4,4"]))
    assert await champions(club, "Spring") == ["Auk"]


async def test_the_next_series_draws_its_length_and_takes_the_last_ones_discards(club, clock):
    clock.set("2026-06-10 22:00")
    await club.load(titled("April", *FOUR[:3], start="2026-03-18"))
    await club.load(titled("Jug", "B A C", start="2026-04-08"))
    await club.load(titled("May", *FOUR, *FOUR[:3], start="2026-04-15"))
    await set_series(club, "May", discards="4,7")
    await club.load(titled("June", "C B A", "B A C", start="2026-06-03"))
    assert assumed_line(ENGLISH, await standings(club)) == (
        "Assumed: about 5 races, as is usual here;"
        " one discard from race 4, as in an earlier series."
    )
    drawn = await as_json(club, "June")
    assert sum(row["title"] for row in drawn) == pytest.approx(1)
    assert not any(row["has_won"] or row["cannot_win"] for row in drawn)

    clock.set("2026-07-08 22:00")
    await club.load(titled("July", *FOUR, start="2026-06-17"))
    assert await as_json(club, "June", date="2026-06-10") == drawn
    await set_series(club, "July", races=5, discards="none")
    assert assumed_line(ENGLISH, await standings(club, "July")) == ""


async def test_no_discard_so_far_does_not_mean_none_to_come(club, clock):
    clock.set("2026-05-20 22:00")
    days = ["2026-05-06", "2026-05-13", "2026-05-20"]
    await club.load(series_page("Spring", days, ["1,Auk,1,1,1,2,4,4", "2,Coot,2,2,2,1,5,5"]))
    await set_series(club, races=9)
    text = await reply(club)
    assert "Assumed: up to one discard in three races." in text
    assert "before discards" not in text


@pytest.mark.parametrize("spelling", ["the case", "a long table"])
async def test_no_champion_is_named_on_unknown_discards(club, request, spelling):
    if spelling == "the case":
        await club.load(request.getfixturevalue("data") / "cases/discards-unknown.csv")
    else:
        regular = "Auk Brant Coot Dunlin Eider"
        await club.load(titled("May", *[regular] * 3, "Brant Coot Dunlin Eider Auk:RET"))
    await set_series(club, races=4)
    assert "before discards" in await reply(club)
    assert await champions(club) == []
    chances = {row["boat"]: row["title"] for row in await as_json(club)}
    assert (chances["Brant"], chances["Auk"]) == pytest.approx((1 / 3, 2 / 3))  # 0; 1 or 2
    await set_series(club, discards="4")
    assert await champions(club) == ["Auk"]
    assert "before discards" not in await reply(club)


async def test_a_boat_that_wins_under_any_discards_is_champion(club):
    await club.load(weeks(*FOUR))
    await set_series(club, races=4)
    assert await champions(club) == ["A"]


async def test_a_title_won_with_races_to_spare_waits_while_the_series_rests(club, clock):
    await club.load(weeks(*["A B C"] * 8))
    await set_series(club, races=9, discards="none")
    for today, winners in (("2026-06-24", ["A"]), ("2026-12-01", []), ("2027-01-01", ["A"])):
        clock.set(f"{today} 22:00")
        assert await champions(club) == winners
