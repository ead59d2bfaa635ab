"""A series' length and discards, what is assumed, and the chances that follow."""

import datetime as dt
import json

import pytest

from bot.present.accuracy import accuracy_card
from bot.service.admin import courses
from bot.service.admin import series as admin
from bot.service.demo_club import COURSES, simulated_results
from bot.service.forecasts import accuracy
from bot.service.forecasts.fleet import Lineup
from bot.service.forecasts.when import When
from bot.service.series import choosing
from bot.service.series.accuracy import title_accuracy
from bot.service.series.discards import in_force, inferred_steps
from bot.service.series.title_race import title_race
from tests.support.club import ENGLISH, refused, weeks
from tests.support.samples import class_payload
from tests.support.series import (
    InSeasonClub,
    as_json,
    names,
    reply,
    series_page,
    set_series,
    standings,
    table,
    titled,
)

LONG = {"Long Course": COURSES["Long Course"]}


@pytest.fixture
def club(service):
    return InSeasonClub(service)


async def titles(club, **when):
    return {line["boat"]: line["title"] for line in await as_json(club, **when)}


async def test_with_no_length_there_is_the_table_and_the_command_that_gives_it(club):
    await club.load(weeks(*["A B C"] * 4))
    assert await titles(club) == dict.fromkeys("ABC")
    assert "`fleetodds series set`" in await reply(club)
    await set_series(club, races=8, discards="4,8")
    assert sum((await titles(club)).values()) == pytest.approx(1)
    assert "series set" not in await reply(club)
    await club.undo()
    assert await titles(club) == dict.fromkeys("ABC")


@pytest.mark.parametrize("model", ["season", "form"])
async def test_a_later_race_never_changes_an_earlier_days_chances(club, model):
    early = ["A B C D", "B A D C", "A C B", "C A B D", "B D A"]
    await club.set(model=model)
    await club.load(weeks(*early))
    await set_series(club, races=9, discards="4,8")
    then = await as_json(club)
    assert 0.1 < then[0]["title"] < 0.9
    await club.load(weeks(*early, "Aa D C", "D Aa B", "D C A", "Aa D"))
    await club.load(weeks("D A", start="2026-11-25").replace("R1", "R10"))
    assert await as_json(club, date="2026-06-03") == then


async def test_nor_does_a_later_edition_with_more_discards(club):
    days = [str(dt.date(2026, 5, 6) + dt.timedelta(weeks=n)) for n in range(4)]
    rows = ["1,Auk,1,1.0,2.0,1.0,4,4", "2,Brant,2,2.0,1.0,2.0,5,5"]
    await club.load(series_page("Spring", days[:3], rows))
    await set_series(club, races=8)
    then = await as_json(club)
    rows = ["1,Auk,1,1.0,(2.0),1.0,1.0,5,3", "2,Brant,2,(2.0),1.0,2.0,2.0,7,5"]
    await club.load(series_page("Spring", days, rows, discards=1))
    assert (await standings(club)).rules.steps == (4, 8)
    assert await as_json(club, date=days[2]) == then


async def test_a_source_that_lists_its_races_gives_the_length_to_the_end(club):
    def edition(sailed):
        races = {f"2026-05-0{n + 1}": {"A": 1, "B": 2} if n < sailed else {} for n in range(4)}
        return json.dumps(class_payload("Big", races, timed=False)).replace('"1.0"', '""')

    await club.load(edition(2))
    await club.load(edition(3))
    then = await as_json(club)
    assert then[0]["races_left"] == 1
    await club.load(edition(4))
    assert "A won the series" in await reply(club)
    assert await as_json(club, date="2026-05-03") == then


async def test_a_boat_short_of_three_finishes_takes_part_but_shows_no_chance(club):
    await club.load(weeks("A B C", "C B A", "A B", "B A"))
    await set_series(club, races=20)
    chances = await titles(club)
    assert chances["C"] is None
    assert chances["A"] + chances["B"] < 0.999
    found = await standings(club)
    assert found.stakes(found.line_of("C")) is None
    assert all("C" not in day.titles for day in title_race(found))


async def test_what_the_next_race_is_worth(club):
    await club.load(weeks("A B C", "B A C", "A B C", "B A C"))
    await set_series(club, races=5, discards="none")
    found = await standings(club)
    if_wins, if_ashore = found.stakes(found.line_of("A"))
    assert (if_wins, if_ashore) == (1, 0)  # level on points, and B has the last race


async def test_last_seasons_rules_are_assumed_and_make_nothing_certain(club):
    await club.load(titled("2025 June Series / Lough", *["B A"] * 7, start="2025-06-04"))
    await club.load(titled("2025 July Series / Lough", *["A B"] * 2, start="2025-07-30"))
    await set_series(club, "June", discards="4")
    await club.load(titled("June Series 2026 / Lough", *["A B"] * 6, start="2026-06-03"))
    text = await reply(club)
    assert "Assumed: about 7 races, as last season; one discard from race 4, as last" in text
    assert "won" not in text
    assert "cannot win" not in text
    await set_series(club, races=7, discards="4")
    assert "A has won the series" in await reply(club)
    assert "cannot win" in await reply(club)
    await club.undo()

    await club.load(titled("June Series 2026 / Lough", *["A B"] * 8, start="2026-06-03"))
    assert "Assumed: at least one more race;" in await reply(club)
    for day in ("2026-07-15", "2026-07-22"):  # as long as last season's, and longer
        found = await standings(club, date=day)
        assert (found.races_left, found.has_chances, found.champions) == (1, True, [])


@pytest.mark.parametrize(
    ("last_season", "found"),
    [
        ("Summer Series 2024/25", True),
        ("Acme Summer Series", True),
        ("Summer Series B", False),
        ("Winter Series", False),
    ],
)
async def test_which_series_is_the_same_last_season(club, last_season, found):
    await club.load(titled(last_season, *["B A"] * 5, start="2025-06-04"))
    await club.load(titled("2026 Summer Series", "A B"))
    assert (await standings(club)).rules.races_from == ("last_season" if found else "usual")


async def test_discards_that_nobody_has_stated_could_still_turn_a_title(club):
    await club.load(weeks(*["B A C D E F"] * 2, "A C D E F", "A D E F C", "A E F D C"))
    await set_series(club, races=6)
    assert "has won" not in await reply(club)
    await set_series(club, discards="none")
    assert "A has won" in await reply(club)


@pytest.mark.parametrize(
    ("published", "length", "steps"),
    [
        ({6: 1}, 12, (4, 8, 12)),
        ({17: 5}, 18, (3, 6, 9, 12, 15, 18)),
        ({3: 0}, 12, ()),
        ({4: 0, 5: 1}, 12, (5, 10)),
        ({5: 0, 6: 1, 8: 1, 9: 2}, 11, (6, 9)),
        ({47: 6}, 47, (7, 14, 21, 28, 35, 42)),
    ],
)
def test_discards_are_spaced_to_fit_what_was_published(published, length, steps):
    assert inferred_steps(published, length) == steps
    assert all(in_force(steps, races) == count for races, count in published.items())


async def test_a_series_that_its_course_has_left_behind_is_over(club):
    await club.load(weeks(*["A B"] * 4, start="2025-05-07"))
    await set_series(club, races=6)
    assert not (await standings(club, date="2025-12-31")).ended
    await club.load(weeks("B A"))
    assert "A won the series" in await reply(club, season=2025)
    assert await titles(club, season=2025) == {"A": 1, "B": 0}


async def test_a_series_that_rests_for_the_summer_has_no_winner_yet(club):
    rows = ["course,series,date,race,boat,place"]
    for name, day in (("Saturdays", "05-02"), ("Tuesdays", "09-01")):
        rows += [f"Bay,{name},2026-{day},R1,{boat},{n}" for n, boat in enumerate("AB", start=1)]
    await club.load("\n".join(rows))
    assert not any(row["has_won"] or row["cannot_win"] for row in await as_json(club))
    assert "No race since 2 May" in await reply(club, "Saturdays")


async def test_a_series_that_has_outrun_its_length_has_no_winner_yet(club):
    await club.load(weeks(*["A B"] * 3))
    await set_series(club, races=3, discards="none")
    then = await as_json(club)
    await club.load(weeks(*["A B"] * 4))
    assert not (await standings(club)).champions
    assert "Assumed: at least one more race." in await reply(club)
    assert await as_json(club, date="2026-05-20") == then


async def test_nobody_has_won_while_unknown_discards_would_change_the_winner(club):
    await club.load(weeks("A B C D", "A B C D", "A B C D", "B C D A:DNF"))
    await set_series(club, races=4)
    claims = {row["boat"]: (row["has_won"], row["cannot_win"]) for row in await as_json(club)}
    assert claims == dict.fromkeys("AB", (False, False)) | dict.fromkeys("CD", (False, True))
    assert "Who won depends on the number of discards" in await reply(club)
    await set_series(club, discards="4")
    assert "A won the series" in await reply(club)


async def test_the_title_race_is_each_days_own_chances(club):
    await club.load(simulated_results(courses=LONG))
    await set_series(club, races=16, discards="4,8,12")
    days = title_race(await standings(club))
    assert [day.race.label for day in days] == [f"R{n}" for n in range(3, 11)]
    for day in (days[2], days[-1]):
        then = await titles(club, date=str(day.race.date))
        assert day.titles == pytest.approx(
            {b: c for b, c in then.items() if c is not None}, abs=0.03
        )


async def test_title_forecasts_are_scored_once_the_series_has_ended(club):
    await club.load(weeks("A B C", "B A C", "A B C", "B A C", "B C A"))
    await set_series(club, races=6, discards="none")
    assert title_accuracy(await club.context(), [2026]) is None
    await set_series(club, races=5)
    series, scores = title_accuracy(await club.context(), [2026])
    said = [await titles(club, date=day) for day in ("2026-05-20", "2026-05-27")]
    brier = sum((chance - (boat == "B")) ** 2 for day in said for boat, chance in day.items()) / 2
    assert (series, scores.forecasts, scores.leader_brier) == (1, 2, 1)
    assert scores.brier == pytest.approx(brier, abs=0.03)


@pytest.mark.parametrize("discards", ["9,6", "6,6", "1", "six", "6,-9", "4.5", "9999", " "])
async def test_discards_that_cannot_be_read_are_refused(club, discards):
    await club.load(weeks("A B"))
    with refused("6,9,12"):
        await set_series(club, races=9, discards=discards)
    assert (await standings(club)).rules.races is None


async def test_a_series_is_never_guessed_nor_made_shorter_than_it_is(club):
    await club.load(
        titled("June Series", "A B", "B A"), titled("July Series", "A B", start="2026-07-01")
    )
    for name in (None, "series"):
        with refused("June Series", "July Series"):
            await set_series(club, name, races=9)
    for races in (0, 1, 501):
        with refused("from 2 to 500"):
            await set_series(club, "june", races=races)


async def test_a_renamed_series_keeps_its_uploads_and_its_next_season(club):
    await club.load(titled("Spring 2025", "A B", start="2025-05-07"))
    await admin.rename(await club.context(), "spring", "The Jug", When())
    await club.load(titled("Spring 2025", "A B", "A B", start="2025-05-07"))
    assert (await names(club), await table(club, "Spring 2025")) == (["The Jug"], "1 A 2, 2 B 4")
    await club.load(titled("Spring 2026", "A B"))
    assert (await standings(club)).rules.races == 2


async def test_the_courses_own_series_takes_new_races_after_it_is_named(club):
    await club.load(weeks("Auk Brant"))
    await set_series(club, races=9)
    await admin.rename(await club.context(), "Bay", "Wednesdays", When())
    await club.load(weeks("Auk Brant", "Auk Brant"))
    await club.load(typed="Brant\nAuk", date="2026-05-20")
    assert (await names(club), await table(club)) == (["Wednesdays"], "1 Auk 4, 2 Brant 5")
    assert (await standings(club)).races_left == 6


async def test_merging_and_undoing_it(club):
    await club.load(titled("June", "Auk Brant"), titled("Juno", "Brant Coot", start="2026-05-13"))
    await club.load(typed="Coot\nAuk", date="2026-05-20")
    before = await as_json(club)
    with refused("already has", "series merge"):
        await admin.rename(await club.context(), "Juno", "june", When())
    with refused("two different"):
        await admin.merge(await club.context(), "June", "June", When())
    await admin.merge(await club.context(), "Juno", "June", When())
    await admin.merge(await club.context(), "Bay", "June", When())
    assert (await names(club), await table(club)) == (["June"], "1 Coot 7, 2 Auk 7, 3 Brant 7")
    for _ in range(2):
        await club.undo()
    assert await as_json(club) == before
    await club.redo()
    await club.load(
        titled("Juno", "Brant Coot", "Auk Coot", start="2026-05-13").replace("-20", "-27")
    )
    assert (await names(club), len((await standings(club)).races)) == (["June", "Bay"], 3)


async def test_accuracy_says_when_it_leaves_out_the_oldest_seasons(club, monkeypatch):
    for year in (2023, 2024, 2025, 2026):
        await club.load(weeks(*["A B C", "B A C"] * 3, start=f"{year}-05-06"))
    context = await club.context()
    whole = accuracy.both_models(context, None)
    assert "oldest" not in accuracy_card(ENGLISH, *whole, None).as_text()
    monkeypatch.setattr(accuracy, "ENOUGH_EARLIER_RESULTS", 2 * 18)
    assert accuracy.first_season_needed(context.results.course("Bay"), 2026) == 2024
    cut = accuracy.both_models(context, None)
    assert "oldest" in accuracy_card(ENGLISH, *cut, None).as_text()
    assert [len(each.races) for each in cut] == [len(each.races) for each in whole]


async def test_an_upload_can_be_undone_after_its_series_was_set(club):
    await club.load(weeks("A B"))
    await set_series(club, races=9)
    await club.undo(1)
    with refused("no results"):
        await table(club)
    await club.load(weeks("B A"))
    assert (await standings(club)).races_left == 8


@pytest.mark.parametrize("name", ["Bay", "Frostbite"])
async def test_the_courses_own_series_moves_with_the_start_of_its_season(club, name):
    await club.load(weeks("A B", "B A", start="2026-01-04"))
    await set_series(club, races=12, discards="4")
    if name != "Bay":
        await admin.rename(await club.context(), "Bay", name, When())
    await courses.change(await club.context(), None, None, "October")
    await club.load(weeks("A B", "B A", "A B", start="2026-01-04"))
    found = await standings(club)
    assert (found.name, found.series.season, found.races_left) == (name, 2025, 9)
    assert found.rules.steps == (4,)


async def test_a_boat_that_is_out_of_the_title_race_is_racing_for_a_place(club):
    await club.load(weeks(*["A B C D", "A C B D"] * 4))
    await set_series(club, races=9, discards="none")
    found = await standings(club)
    won, second, third, last = map(found.racing_for, found.lines)
    assert (won, second.place, third.place, last) == (None, 2, 2, None)
    assert second.chance + third.chance == pytest.approx(1)


async def test_what_members_say_moves_the_series_that_sails_next(club):
    close = ["A B C", "B A C"] * 2
    await club.load(titled("Wednesdays", *close), titled("Saturdays", *close, start="2026-05-09"))
    for name in ("Wednesdays", "Saturdays"):
        await set_series(club, name, races=5, discards="none")
    context = await club.context()

    def chances_of_a(said, **when):
        found = choosing.fitting(context, When(**when), lineups={("Bay", 2): said})
        every = [each.standings for each in found]
        return {each.name: each.chance(each.line_of("A")).title for each in every}

    usual = chances_of_a(Lineup())
    ashore = Lineup(ashore=frozenset("A"))
    assert chances_of_a(ashore) == usual | {"Wednesdays": 0}  # level, and B has the tie
    assert chances_of_a(Lineup(sailing=frozenset("A")))["Wednesdays"] > usual["Wednesdays"] + 0.02
    assert chances_of_a(ashore, date="2026-05-30") == usual
