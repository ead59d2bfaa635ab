"""Whose names the web pages would make public."""

from collections.abc import Sequence

from bot.present.card import Card
from bot.present.voice import Markup, Voice
from bot.service.admin.public_courses import CourseNames


def public_names_card(say: Voice, courses: Sequence[CourseNames]) -> Card:
    card = Card(say("public.title"))
    card.add(say("public.intro"), say("public.later_courses"))
    for course in courses:
        key = "public.left_out" if course.is_left_out else "public.course"
        heading = say(key, courses=course.courses, count=len(course.boats))
        every_name = Markup(", ".join(map(say.show, course.boats)))  # a list would be cut short
        card.add(heading, "" if course.is_left_out else every_name)
    return card
