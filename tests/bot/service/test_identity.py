import pytest

from bot.service.admin import boats, results, undoing
from bot.service.context import OutOfDateError
from bot.service.forecasts.when import When
from bot.service.importing import uploads
from tests.support.club import TESTER, Club, refused, table, weeks

MAY_6, MAY_13 = "2026-05-06", "2026-05-13"


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        ((MAY_6, "Race 1", "D C B A"), [(MAY_6, "D C B A")]),  # date and label
        ((MAY_6, "R16", "A B:DSQ C D"), [(MAY_6, "A C D")]),  # the day's only race, mostly agreeing
        (
            (MAY_6, "R2", "D C B A"),
            [(MAY_6, "A B C D"), (MAY_6, "D C B A")],
        ),  # a second race that day
        ((MAY_13, "R1", "B A C D"), [(MAY_6, "A B C D"), (MAY_13, "B A C D")]),  # the next series
        ((MAY_13, "R2", "A B C D"), [(MAY_6, "A B C D"), (MAY_13, "A B C D")]),
    ],
)
async def test_which_race_is_the_same_race(club, second, expected):
    await club.load(table((MAY_6, "R1", "A B C D")))
    await club.load(table(second))
    assert (
        list(zip([str(race.date) for race in await club.races()], await club.orders(), strict=True))
        == expected
    )


@pytest.mark.parametrize(("answer", "count"), [("same", 1), ("new", 2)])
async def test_a_second_paste_on_one_day_is_asked_about(club, answer, count):
    await club.load(typed="A\nB\nC", course="Bay")
    assert await club.asks(typed="C\nA\nB", course="Bay") == ["race-is"]
    await club.load(typed="C\nA\nB", course="Bay", race_is=f"Bay 2026-12-01={answer}")
    assert await club.orders() == ["A B C", "C A B"][-count:]
    await (fresh := Club(club.service, 2)).load(await club.export())
    assert await fresh.orders() == await club.orders()


async def test_a_chance_repeat_in_a_new_series_is_not_a_date_correction(club):
    await club.load(weeks("A B C", "A B C", "A B C"))
    assert await club.asks(weeks("A B C", "C A B", "B C A", start="2026-08-05")) == ["race-is"]


async def test_the_same_file_again_changes_nothing_and_unmentioned_races_stay(club):
    await club.load(weeks("A B", "B A"))
    revision = (await club.context()).club.revision
    await club.load(weeks("a b", "B A"))
    assert (await club.context()).club.revision == revision
    await club.load(weeks("B A"))
    assert await club.orders() == ["B A", "B A"]


async def test_undated_races_go_by_their_numbers_and_take_a_given_date(club):
    await club.load("Boat,R2,R1\nA,1,2\nB,2,1\nC,3,3", course="Bay", season=2026)
    await club.load("Boat,R2,R1,R3\nA,1,2,3\nB,2,1,2\nC,3,3,1", course="Bay", date=MAY_13)
    assert [(race.label, race.date and str(race.date)) for race in await club.races()] == [
        ("R1", None),
        ("R2", None),
        ("R3", MAY_13),
    ]
    next_series = "Boat,R1\nC,1\nB,2\nA,3"
    assert await club.asks(next_series, course="Bay", season=2026) == ["race-is"]
    await club.load(next_series, course="Bay", season=2026, race_is="Bay 2026 R1=new")
    assert not (await club.preview(next_series, course="Bay", season=2026)).records
    await (fresh := Club(club.service, 2)).load(await club.export())
    assert await fresh.export() == await club.export()


async def test_a_likely_misspelling_stays_separate_until_an_admin_says_so(club):
    await club.load(weeks("Allan_Holm Boat_1"))
    second = table((MAY_13, "R2", "Alan_Holm Boat_11"))
    (question,) = (await club.preview(second)).questions
    assert (question.subject, question.blocking) == ("Alan Holm", False)
    await club.load(second, boat_is="Alan Holm=allan holm")
    await club.load(table(("2026-05-20", "R3", "ALANHOLM Boat_1")))
    assert await club.orders() == ["Allan Holm Boat 1", "Allan Holm Boat 11", "Allan Holm Boat 1"]


async def test_the_same_results_under_another_name_are_proposed(club):
    await club.load(weeks("A Old C", "Old A C"))
    (question,) = (await club.preview(weeks("A New C"))).questions
    assert (question.choices[0].value, question.bulk, question.blocking) == ("Old", "matches", True)
    await club.load(weeks("A New C"), accept=True)
    assert await club.orders() == ["A Old C", "Old A C"]


async def test_the_same_races_under_another_course_name_are_asked_about(club):
    await club.load(weeks("A B C", "B A C"))
    again = weeks("A B C", "B A C", "C B A", course="Wednesday")
    assert await club.asks(again) == ["fleet-is"]
    await club.load(again, fleet_is="Wednesday=Bay")
    assert len(await club.races()) == len(await club.races("Bay")) == 3
    assert not (await club.preview(again)).records


async def test_a_void_race_stays_void_when_uploaded_again(club):
    await club.load(weeks("A B", "B A"))
    await club.void("r1")
    await club.load(weeks("A B C", "B A"))
    assert await club.orders() == ["B A"]
    await results.set_void(await club.context(), "6 May", When(), False)
    assert await club.orders() == ["A B C", "B A"]


async def test_void_never_guesses_the_race(club):
    await club.load(weeks("A B"), weeks("C D", course="Sound"))
    with refused("several races"):
        await club.void("R1")


async def test_undo_walks_back_through_every_kind_of_change(club):
    states = []

    async def context():
        found = await club.context()
        states.append(found.results.ledger.standing)
        return found

    await context()
    await club.load(weeks("A B C:DNC", "A C B:DNF"))
    await boats.merge(await context(), "C", "B")
    assert await club.orders() == ["A B", "A B"]
    await boats.rename(await context(), "B", "Bravo")
    await boats.nickname(await context(), "Bravo", "Bee")
    await results.set_void(await context(), "R1", When(), True)
    await context()
    await club.load(table(("2026-05-20", "R3", "c A"), ("2026-05-27", "R4", "A bee")))
    assert await club.orders() == ["A Bravo", "Bravo A", "A Bravo"]
    for expected in reversed(states):
        await club.undo()
        assert (await club.context()).results.ledger.standing == expected
    with refused("nothing to undo"):
        await club.undo()
    history = await undoing.history(await club.context())
    assert {(c.made.by, c.undone.by, str(c.made.at)) for c in history} == {
        (TESTER, TESTER, "2026-12-01 11:00:00+00:00")
    }


async def test_two_boats_stay_two(club):
    await club.load(weeks("A B"))
    context = await club.context()
    with refused("finish twice"):
        await boats.merge(context, "A", "B")
    for change in (boats.rename, boats.nickname):
        with refused("already means B"):
            await change(context, "A", "b")


async def test_an_out_of_date_plan_saves_nothing(club):
    await club.load(weeks("A B"))
    context = await club.context()
    draft = uploads.read_files(context, [("old.csv", weeks("A B C").encode())])
    plan = await uploads.preview(context, draft)
    await club.load(weeks("B A"))
    with pytest.raises(OutOfDateError):
        await uploads.save(context, draft, plan)
    assert await club.orders() == ["B A"]


async def test_a_place_in_a_rewritten_race_is_no_sign_of_the_same_boat(club):
    await club.load(weeks("Winner Casper B C", "Winner Casper B C"))
    (question,) = (await club.preview(weeks("Kasper C B"))).questions
    assert (question.choices[0].value, question.bulk) == ("Casper", None)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Boat,R1,R2\nA,1,2\nB,2,1\nC,3,3", "Boat,13/05,20/05\nA,1,2\nB,2,1\nC,3,3"),
        ("Date,Boat,Place\n20/5,B,1\n20/5,A,2\n20/5,C,3", "Boat,R1,R2\nA,1,2\nB,2,1\nC,3,3"),
        ("Boat,R1,R2\nA,1,5\nB,2,4\nC,3,3\nD,4,2\nE,5,1", "Boat,R1\nA,1\nB,2\nC,3\nE,4\nD,5"),
        (table((MAY_6, "R1", "A B C")), table(("2026-08-12", "R1", "A B C"))),
        (table((MAY_6, "", "A B C")), table((MAY_6, "", "D C A"))),
        (table((MAY_6, "R1", "A B C")), table((MAY_6, "R1", "X Y"))),
        (weeks("B A", "A B C D E"), table((MAY_6, "R1", "B A"), ("2026-05-14", "R2", "A B C E D"))),
    ],
)
async def test_a_race_that_might_be_doubled_or_overwritten_is_asked_about(club, first, second):
    await club.load(first, course="Bay", season=2026)
    assert set(await club.asks(second, course="Bay", season=2026)) == {"race-is"}


async def test_a_date_to_void_is_read_one_way_and_in_the_latest_season(club):
    await club.load(weeks("A B", start="2025-05-14"), weeks("B A", start="2026-06-10"))
    with refused("No race fits"):
        await club.void("14 May")
    with refused("two ways"):
        await club.void("6/10")
    await club.void("2025-05-14 r1")
    assert await club.orders() == ["B A"]
