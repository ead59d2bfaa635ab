"""Edits, pastes that correct, undo and redo."""

import pytest

from bot.service.admin import boats
from tests.support.club import refused, table, weeks
from tests.support.histories import fetch
from tests.support.pages import listed, series_page
from tests.support.samples import class_file

TIMED = {"Auk": 50, "Brant": 51, "Coot": 52, "Dunlin": "DNF"}
BAY = {"course": "Bay", "season": 2026}


async def points(club):
    """In the only series' first race. None is left to Appendix A."""
    context = await club.context()
    (course,) = context.results.courses.values()
    (members,) = course.members.values()
    scores = members[course.races[0].id].scores
    return {course.boat_names[entry]: score.points for entry, score in scores.items()}


@pytest.mark.parametrize(
    ("boat", "wanted", "order"),
    [
        ("A", {"code": "dsq"}, "B=C D"),
        ("B", {"remove": True}, "A C D"),
        ("D", {"place": 1}, "D A B=C"),
        ("A", {"place": 9}, "B=C D A"),
        ("E", {"place": 2}, "A E B=C D"),
        ("Zebra", {"place": 1, "new": True}, "Zebra A B=C D"),
        ("A", {"code": "SCP"}, "A B=C D"),
    ],
)
async def test_places_move_as_a_scorer_would_move_them(club, boat, wanted, order):
    await club.load(weeks("A B=C D E:DNF"))
    await club.edit("R1", boat, **wanted)
    assert await club.orders() == [order]
    (race,) = await club.races()
    if "code" not in wanted or wanted["code"] == "dsq":
        assert {name: race.results[name].place for name in race.places} == race.places


@pytest.mark.parametrize(
    ("boat", "wanted", "expected"),
    [
        ("Auk", {"code": "DSQ"}, {"Auk": 5, "Brant": 1, "Coot": 2, "Dunlin": 5}),
        ("Coot", {"time": "49:00"}, {"Auk": 2, "Brant": 3, "Coot": 1, "Dunlin": 5}),
        ("Coot", {"time": "51:00"}, {"Auk": 1, "Brant": 2.5, "Coot": 2.5, "Dunlin": 5}),
        ("Coot", {"place": 1}, {"Auk": 2, "Brant": 3, "Coot": 1, "Dunlin": 5}),
        ("Dunlin", {"time": "50:30"}, {"Auk": 1, "Brant": 3, "Coot": 4, "Dunlin": 2}),
        (
            "Dunlin",
            {"code": "RDG", "points": 1.5},
            {"Auk": 1, "Brant": 2, "Coot": 3, "Dunlin": 1.5},
        ),
        ("Auk", {"code": "ZFP"}, {"Auk": None, "Brant": 2, "Coot": 3, "Dunlin": 5}),
        ("Auk", {"remove": True}, {"Brant": 1, "Coot": 2, "Dunlin": 5}),
    ],
)
async def test_published_points_move_too(club, boat, wanted, expected):
    await club.load(series_page("May", {"R1": TIMED}), **BAY)
    await club.edit("R1", boat, **wanted)
    assert await points(club) == expected


async def test_a_disqualification_can_be_lifted(club):
    await club.load(series_page("May", {"R1": TIMED}), **BAY)
    await club.edit("R1", "Auk", code="DSQ")
    await club.edit("R1", "Auk", code="FIN")
    assert await points(club) == {"Auk": 1, "Brant": 2, "Coot": 3, "Dunlin": 5}
    assert await club.asks(series_page("May", {"R1": TIMED}), **BAY) == []


async def test_a_place_is_within_the_class(club):
    big = class_file("Big", {"2026-05-06": {"A": 100, "B": 300}})
    await club.load(big, class_file("Small", {"2026-05-06": {"C": 200, "D": 400}}), course="Bay")
    await club.edit("R1", "C", code="DSQ")
    (race,) = await club.races()
    assert {boat: line.place for boat, line in race.lines} == {"A": 1, "B": 2, "D": 1, "C": None}


@pytest.mark.parametrize(
    ("boat", "wanted", "phrase"),
    [
        ("Auk", {}, "Say what to change"),
        (None, {"code": "DSQ"}, "Name the boat"),
        ("Auk", {"code": "XYZ"}, "not a code"),
        ("Auk", {"code": "DSQ", "place": 2}, "has no place"),
        ("Auk", {"time": "soon"}, "cannot read the time"),
        ("Auk", {"points": float("nan")}, "not a possible"),
        ("Coot", {"code": "FIN"}, "Give its --place"),
        ("Brent", {"place": 1}, "Did you mean Brant"),
        ("Zzyzx", {"remove": True}, "is not in"),
        (None, {"date": "2027-01-01"}, "future"),
    ],
)
async def test_an_edit_that_cannot_be_made_changes_nothing(club, boat, wanted, phrase):
    await club.load(weeks("Auk Brant Coot:DNF"))
    before = (await club.context()).results.ledger
    with refused(phrase):
        await club.edit("R1", boat, **wanted)
    assert (await club.context()).results.ledger == before


@pytest.mark.parametrize(
    ("boat", "wanted"),
    [
        ("Auk", {"code": "DSQ"}),
        ("Coot", {"place": 1}),
        ("Coot", {"points": 9}),
        ("Brant", {"remove": True}),
        (None, {"date": "2026-05-01"}),
        (None, {"label": "Opener"}),
    ],
)
async def test_an_upload_that_disagrees_with_an_edit_asks_first(club, boat, wanted):
    async def first_race():
        race = (await club.races())[0]
        return race.as_seen, await points(club)

    await club.load(series_page("May", {"R1 - 2026-05-06": TIMED}), **BAY)
    published = await first_race()
    await club.edit("R1", boat, **wanted)
    edited = await first_race()
    later = series_page("May", {"R1 - 2026-05-06": TIMED, "R2 - 2026-05-13": {"Auk": 1}})
    assert await club.asks(later, **BAY) == ["edits"]
    await club.load(later, edits="keep", **BAY)
    assert (await first_race(), len(await club.races())) == (edited, 2)
    await club.load(later, edits="replace", **BAY)
    assert await first_race() == published != edited
    assert await club.asks(later, **BAY) == []


async def test_an_upload_that_agrees_with_an_edit_needs_no_question(club):
    await club.load(series_page("May", {"R1": TIMED}), **BAY)
    await club.edit("R1", "Auk", code="DSQ")
    await club.edit("R1", "Eider", time="0:55:00", new=True)
    await club.load(series_page("May", {"R1": TIMED | {"Auk": "DSQ"}}), **BAY)
    assert await club.orders() == ["Brant Coot Eider"]


@pytest.mark.parametrize(
    ("typed", "options", "order"),
    [
        ("Viggo DSQ", {}, "Anna Bo Carl Dea"),
        ("4. Viggo", {}, "Anna Bo Carl Viggo Dea"),
        ("Dea\nAnna", {"label": "R1"}, "Dea Viggo Bo Carl Anna"),
        ("Dea\nAnna", {"race_is": "same"}, "Dea Viggo Bo Carl Anna"),
        ("1. Dea\n2. Carl", {"label": "R1"}, "Dea Carl Anna Viggo Bo"),
    ],
)
async def test_a_paste_of_some_boats_changes_only_those(club, typed, options, order):
    file = weeks("Anna Viggo Bo Carl Dea")
    await club.load(file)
    await club.load(typed=typed, date="2026-05-06", **options)
    assert await club.orders() == [order]
    assert await club.asks(file) == ["edits"]


async def test_a_code_pasted_days_later_asks_about_the_last_race(club):
    await club.load(weeks("Anna Viggo Bo", "Viggo Anna Bo"))
    assert await club.asks(typed="Viggo DSQ") == ["race-is"]
    await club.load(typed="Viggo DSQ", race_is="same")
    assert await club.orders() == ["Anna Viggo Bo", "Anna Bo"]
    assert [str(race.date) for race in await club.races()] == ["2026-05-06", "2026-05-13"]


async def test_a_code_for_a_day_with_two_races_needs_the_label(club):
    await club.load(table(("2026-05-06", "R1", "Anna Viggo Bo"), ("2026-05-06", "R2", "Viggo Bo")))
    with refused("several races"):
        await club.load(typed="Viggo DSQ", date="2026-05-06", race_is="same")
    await club.load(typed="Viggo DSQ", date="2026-05-06", label="R2")
    assert await club.orders() == ["Anna Viggo Bo", "Bo"]


@pytest.mark.parametrize(
    ("moment", "asked"),
    [("2026-06-17 22:00", []), ("2026-06-18 08:00", ["date"]), ("2026-06-19 08:00", [])],
)
async def test_a_paste_on_the_morning_after_race_day_asks_which_day(club, clock, moment, asked):
    clock.set(moment)
    assert await club.asks(typed="Ann\nBob", course="Bay") == asked


@pytest.mark.parametrize("own_file", [False, True])
async def test_the_official_file_asks_about_a_paste_a_day_away(club, data, own_file):
    official = data / "faults/official-after-paste.csv"
    if own_file:
        official = table(("2026-06-16", "R3", "Ann Bob Cat Dan Eve"))
    await club.load(typed="Ann\nBob\nDan\nCat", course="Bay", date="2026-06-18")
    assert await club.asks(official) == ["race-is"]
    await club.load(official, race_is="same")
    (race,) = await club.races()
    assert (race.label, len(race.places), race.date.day) == ("R3", 5, 16 if own_file else 17)


async def test_undo_means_a_persons_latest_change_and_redo_brings_it_back(club):
    await club.load(table(("2026-05-06", "R1", "A B Wrong")))
    await fetch(club, table(("2026-05-13", "R2", "B A")))
    await club.undo()
    assert (await club.orders(), await club.boats()) == (["B A"], ["A", "B"])
    with refused("No admin has changed anything"):
        await club.undo()
    await club.redo()
    assert await club.orders() == ["A B Wrong", "B A"]
    await club.undo(2)
    assert await club.orders() == ["A B Wrong"]


async def test_any_change_can_be_undone_and_decisions_wait_for_their_race(club):
    await club.load(weeks("A B"))
    await club.load(table(("2026-05-13", "R2", "B A C")))
    await club.void("R1")
    await boats.rename(await club.context(), "A", "Auk")
    await club.edit("R1", "B", place=1)
    await club.undo(1)
    assert await club.orders() == ["B Auk C"]
    await club.undo(2)
    await club.undo(3)
    await club.redo(1)
    assert await club.orders() == ["B Auk"]


async def test_redo_never_doubles_a_race_that_was_uploaded_again(club):
    await club.load(weeks("A B"))
    await club.load(typed="B\nA", date="2026-05-13")
    await club.undo()
    await club.load(weeks("A B", "B A"))
    await club.redo()
    assert await club.orders() == ["A B", "B A"]


async def test_a_disqualified_entry_is_merged_with_a_finisher(club):
    await club.load(listed("Auk,Ann,1 / Coot,Cy,3", "Auk,Ann,1 / Coot,Cy,3 / Tern,,"))
    await club.edit("R2", "Tern", code="DSQ")
    await boats.merge(await club.context(), "Tern", "Auk")
    assert await club.orders() == ["Auk Coot", "Auk Coot"]
    assert all(change.is_same for change in (await club.preview(await club.export())).races)
    await club.edit("R2", "Auk", code="DSQ")
    assert await club.orders() == ["Auk Coot", "Coot"]


async def test_an_edit_never_makes_two_boats_one(club):
    await club.load(listed("Frida,Ann,1 / Frida,Ann,2 / Coot,Cy,3"))
    await club.edit("R1", "Frida (2)", code="DSQ")
    await club.load(listed("", "Coot,Cy,3 / Frida,Ann,2"))
    assert await club.orders() == ["Frida (1) Coot", "Coot Frida (2)"]


async def test_edits_that_are_kept_stay_as_they_were_and_are_asked_about_once(club):
    def page(**race):
        minutes = {"Auk": 40, "Brant": 42, "Coot": 44, "Eider": 45, "Tern": 46}
        return series_page("May", {"R1": minutes | race})

    await club.load(page(), **BAY)
    await club.edit("R1", "Tern", place=1)
    await club.edit("R1", "Coot", time="0:41:00")
    await club.edit("R1", "Gannet", place=6, new=True)
    edited = {"Tern": 1, "Auk": 2, "Coot": 3, "Brant": 4, "Eider": 5, "Gannet": 6}
    assert await points(club) == edited
    assert await club.asks(page(), **BAY) == ["edits"]
    await club.load(page(), edits="keep", **BAY)
    assert await club.orders() == [" ".join(edited)]
    assert await points(club) == edited
    assert await club.asks(page(), **BAY) == []
    assert await club.asks(page(Auk=39), **BAY) == ["edits"]


async def test_what_would_change_nothing_is_refused(club):
    await club.load(weeks("Auk Brant"))
    with refused("stored already"):
        await club.edit("R1", "Auk", code="FIN")
    with refused("#99 does not exist"):
        await club.undo(99)


async def test_a_split_gives_back_a_chosen_name(club):
    await club.load(weeks("Auk Coot", "Tern Coot"))
    await boats.rename(await club.context(), "Tern", "Sea Swallow")
    await boats.merge(await club.context(), "Tern", "Auk")
    await boats.split(await club.context(), "Auk", "Tern")
    assert await club.boats() == ["Auk", "Coot", "Sea Swallow"]
