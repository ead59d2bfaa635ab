"""A fleet that is scored twice is two courses that share their boats."""

import random
from collections import Counter

import pytest

from bot.service.admin import boats, courses
from bot.service.members import profile
from tests.support.club import doubts, weeks
from tests.support.editions import editions
from tests.support.pages import series_page
from tests.support.series import table

IRC = {
    "R1 - 2026-05-06": {"Auk": 50, "Brant": 51, "Coot": 52},
    "R2 - 2026-05-13": {"Awk": 9, "Coot": 8},
}
HPH = {
    "R1 - 2026-05-06": {"Auk": 47, "Brant": 46, "Coot": 45},
    "R2 - 2026-05-13": {"Awk": 6, "Coot": 7},
}


def both(first=IRC, second=HPH):
    irc, hph = series_page("May", first, "IRC"), series_page("May", second, "HPH")
    return irc.replace("</body></html>", hph.partition("</h1>")[2])


def with_a_third_race():
    day = "R3 - 2026-05-20"
    return both(IRC | {day: {"Auk": 20, "Coot": 21}}, HPH | {day: {"Auk": 19, "Coot": 18}})


async def families(club):
    results = (await club.context()).results
    siblings = map(results.siblings_of, results.courses.values())
    return sorted({tuple(sorted(course.name for course in each)) for each in siblings})


@pytest.mark.parametrize("on_one_page", [True, False])
async def test_both_scorings_are_kept_without_asking(club, on_one_page):
    apart = [series_page("May", IRC, "IRC"), series_page("May", HPH, "HPH")]
    for page in [both()] if on_one_page else apart:
        plan = await club.load(page)
    assert plan.new_siblings == [["IRC", "HPH"]]
    assert await families(club) == [("HPH", "IRC")]
    assert await club.orders("IRC") == ["Auk Brant Coot", "Coot Awk"]
    assert await club.orders("HPH") == ["Coot Brant Auk", "Awk Coot"]


async def test_a_rename_a_merge_and_iam_hold_for_both(club):
    await club.load(both())
    await boats.rename(await club.context(), "Coot", "Blishøne")
    await boats.merge(await club.context(), "Awk", "Auk")
    await profile.set_own_boat(await club.context(), 1, "Brant")
    assert await club.boats("IRC") == await club.boats("HPH") == ["Auk", "Blishøne", "Brant"]
    own = await profile.own_boats(await club.context(), 1)
    assert sorted(boat.with_course for boat in own) == ["Brant (HPH)", "Brant (IRC)"]


async def test_a_scoring_that_was_picked_stays_the_only_one_until_all_are_asked_for(club):
    await club.load(both(), scoring="HPH")
    assert [each.what for each in (await club.load(both())).skipped] == ["IRC"]
    assert await families(club) == [("HPH",)]
    await club.load(both(), scoring="all")
    assert not (await club.load(both())).skipped
    assert await families(club) == [("HPH", "IRC")]


async def test_a_retitled_pair_is_one_question_and_merging_them_adds_no_finisher(club, data):
    for number in "12":
        assert not doubts(await club.load(data / f"cases/two-scorings-{number}.html"))
    overall = data / "cases/two-scorings-overall.html"
    (question,) = await club.questions(overall)
    assert question.choices[0].value == "Gull HPH Fleet"
    retitled = {"fleet_is": "Gull 22 HPH Fleet=Gull HPH Fleet"}
    assert [each.subject for each in await club.questions(overall, **retitled)] == ["Fulmarr"]
    await club.load(overall, boat_is="Fulmarr=Fulmar", **retitled)
    assert await families(club) == [("Gull HPH Fleet", "Gull Scratch Fleet")]
    assert len(await club.boats()) == 2 * 6
    await courses.merge(await club.context(), "Gull Scratch Fleet", "Gull HPH Fleet")
    assert [len(race.places) for race in await club.races()] == [6] * 4


async def test_a_misspelt_boat_is_never_a_seventh_finisher_even_as_a_boat_of_its_own(club, data):
    for name in ("1", "2"):
        await club.load(data / f"cases/two-scorings-{name}.html")
    overall = data / "cases/two-scorings-overall.html"
    await club.load(overall, fleet_is="Gull 22 HPH Fleet=Gull 22 HPH Fleet")
    await courses.merge(await club.context(), "Gull 22 HPH Fleet", "Gull HPH Fleet")
    assert [len(race.places) for race in await club.races("Gull HPH Fleet")] == [6] * 4
    await boats.merge(await club.context(), "Fulmarr", "Fulmar")
    assert len(await club.boats("Gull HPH Fleet")) == 6


async def upload_at_howth(club, file):
    """Returns the questions. The only one is about a scoring that is once misspelt."""
    questions = await club.questions(file)
    answers = [f"{each.subject}={each.choices[0].value}" for each in questions]
    await club.load(file, fleet_is=answers)
    return questions


@pytest.mark.parametrize("seed", [0, 1, 2, "weekly"])
async def test_howth_in_any_order(club, data, seed):
    pages = sorted((data / "howth").iterdir())
    random.Random(seed).shuffle(pages)
    files = [e for page in pages for e in editions(page, 3)] if seed == "weekly" else pages
    asked = [question for file in files for question in await upload_at_howth(club, file)]
    assert [question.option for question in asked] in ([], ["fleet-is"])
    starts = Counter(race.course.name for race in await club.races())
    assert [[starts[name] for name in family] for family in await families(club)] == [
        [16, 16],
        [16, 16],
        [28, 28],
    ]


@pytest.mark.parametrize("course", ["IRC", "HPH"])
async def test_naming_a_sibling_as_the_course_mixes_nothing(club, course):
    await club.load(both())
    assert not (await club.preview(both(), course=course)).records


async def test_siblings_that_were_merged_take_one_scoring(club):
    await club.load(both())
    await courses.merge(await club.context(), "IRC", "HPH")
    before = await club.orders()
    await club.load(both())
    assert await club.orders() == before
    assert len(before) == 2


@pytest.mark.parametrize(("merged", "into"), [("IRC", "HPH"), ("HPH", "IRC")])
async def test_a_course_keeps_its_own_scoring_when_its_sibling_is_merged_into_it(
    club, merged, into
):
    await club.load(both())
    before = await club.orders(into), await table(club, course=into)
    await courses.merge(await club.context(), merged, into)
    assert (await club.orders(), await table(club)) == before
    await club.load(with_a_third_race())
    assert await club.orders() == [*before[0], "Auk Coot" if into == "IRC" else "Coot Auk"]
    assert await club.series() == [("May", 3)]


@pytest.mark.parametrize("redone", ["merge", "upload"])
async def test_a_race_that_a_merge_never_saw_counts_once_after_a_redo(club, redone):
    await club.load(both())
    steps = [
        lambda context: courses.merge(context, "IRC", "HPH"),
        lambda context: club.load(with_a_third_race()),
    ]
    first, second = steps if redone == "merge" else steps[::-1]
    await first(await club.context())
    undone = await club.undo()
    await second(await club.context())
    await club.redo(undone.id)
    assert await club.orders() == ["Coot Brant Auk", "Awk Coot", "Coot Auk"]
    assert await club.series() == [("May", 3)]
    await club.undo(undone.id + (redone == "upload"))  # the merge
    assert [(await club.orders(name))[2:] for name in ("IRC", "HPH")] == [
        ["Auk Coot"],
        ["Coot Auk"],
    ]


async def test_a_redone_merge_of_any_two_courses_doubles_no_later_race(club):
    orders = ["A B C D", "B A D C", "D C B A"]
    for course in ("Bay", "Fjord"):
        await club.load(weeks(*orders[:2], course=course), fleet_is=f"{course}={course}")
    await courses.merge(await club.context(), "Fjord", "Bay")
    merge = await club.undo()
    for course in ("Bay", "Fjord"):
        await club.load(weeks(*orders, course=course))
    await club.redo(merge.id)
    assert await club.orders() == orders
