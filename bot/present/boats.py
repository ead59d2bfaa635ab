"""Boats with the names that they are known by, and how a course is set up."""

from collections.abc import Sequence

from bot.names import name_key
from bot.present.card import Card
from bot.present.voice import Markup, Voice
from bot.service.admin.boats import BoatList
from bot.service.results.boats import Boat
from model.records import Course


def boats_card(say: Voice, lists: Sequence[BoatList]) -> Card:
    card = Card()
    for course, boats, duplicates in lists:
        if duplicates:
            card.add(
                say("boats.duplicates", course=course.name, count=len(duplicates)),
                *(say("ask.duplicate", boat=b.name, others=[of.name]) for b, of in duplicates),
            )
        heading = say(
            f"boats.{course.course.rates or 'boats'}", course=course.name, count=len(boats)
        )
        card.add(heading, *(_boat_line(say, boat) for boat in boats))
    return card


def _boat_line(say: Voice, boat: Boat) -> Markup:
    names = [*boat.boat_names, *boat.helms, *boat.sails, *boat.nicknames]
    others = [name for name in names if name_key(name) != name_key(boat.name)]
    if not others:
        return say("bold", value=boat.name)
    return say("boats.line", boat=boat.name, names=others)


def course_line(say: Voice, course: Course) -> Markup:
    rated = say("course.rates_helms" if course.rates == "helms" else "course.rates_boats")
    return say(
        "course.settings", course=course.name, rated=rated, month=say.month(course.start_month or 1)
    )
