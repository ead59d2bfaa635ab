"""Which series a member or an admin means."""

from bot.service.forecasts.when import When
from bot.service.series import choosing
from tests.support.club import refused
from tests.support.series import set_series, standings, table, titled


async def test_a_class_is_named_like_a_course(club):
    rows = ["A,Big,3000", "B,Big,3200", "C,Small Boats,3100", "D,Small Boats,3300"]
    lines = ["course,date,boat,class,corrected_seconds", *(f"Bay,2026-05-06,{r}" for r in rows)]
    await club.load("\n".join(lines))
    assert await table(club, course="small") == "1 C 1, 2 D 2"
    assert await table(club, course="Bay") == "1 A 1, 2 C 2, 3 B 3, 4 D 4"


async def test_a_member_is_shown_a_series_that_their_boat_is_in(club):
    await club.load(
        titled("Wednesdays", "Auk Brant"), titled("Saturdays", "Coot Brant", start="2026-05-09")
    )
    context = await club.context()

    def shown_to(*boats):
        (asked,) = choosing.to_show(context, When(), None, list(map(context.results.boat, boats)))
        return asked.series.name

    assert [shown_to(), shown_to("Brant"), shown_to("Auk")] == [*["Saturdays"] * 2, "Wednesdays"]


async def test_a_series_is_found_on_every_course_that_has_it(club, clock):
    clock.set("2026-05-06 22:00")
    for course, title, boats in (
        ("Bay", "May Series", "Auk Brant"),
        ("Cove", "May Series", "Coot Dunlin"),
        ("Sound", "Spring Series", "Eider Fulmar"),
    ):
        await club.load(titled(title, boats).replace("Bay", course))
    context = await club.context()

    def courses(typed, course=None):
        return [each.course.name for each in choosing.on_every_course(context, When(course), typed)]

    assert (courses("may"), courses("may", "Cove")) == (["Bay", "Cove"], ["Cove"])
    with refused("May Series", "Spring Series"):
        courses("series")
    with refused("Bay", "Sound"):
        courses(None)

    await set_series(club, "may", races=9)
    left = [(await standings(club, course=each)).races_left for each in ("Bay", "Cove", "Sound")]
    assert left == [8, 8, None]
