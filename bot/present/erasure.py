"""The question before names are erased, and the answer after."""

from bot.present.card import Card
from bot.present.voice import Markup, Voice
from bot.service.admin.erasing.erasure import Erased, Erasure
from bot.service.admin.erasing.search import Match
from bot.service.results.boats import DESCRIBED

_HEADINGS = {
    "asked": "erase.heading_asked",
    "same": "erase.heading_same",
    "other": "erase.heading_other",
    "near": "erase.heading_near",
}


def match_line(say: Voice, match: Match) -> Markup:
    """Return the course, every name that the boat has, and which would go if not all."""
    boat = match.boat
    names = dict.fromkeys([*boat.boat_names, *boat.nicknames, *boat.helms, *boat.sails])
    line = say("erase.match", course=boat.course.name, names=DESCRIBED.join(names))
    if not boat.racing:
        line = say("erase.in_no_race", match=line)
    return say("erase.only", match=line, names=match.only) if match.only else line


def question_card(say: Voice, erasure: Erasure) -> Card:
    """The matches are numbered from 1, in the order of `erasure.matches`."""
    card = Card(say("erase.title"))
    card.add(say("erase.intro"))
    for likeness, heading in _HEADINGS.items():
        lines = [
            f"{'☑' if erasure.is_ticked(at) else '☐'} {at + 1}. {match_line(say, match)}"
            for at, match in enumerate(erasure.matches)
            if match.likeness == likeness
        ]
        if lines:
            card.add(say(heading), *lines)
    return card


def erased_card(say: Voice, erased: Erased) -> Card:
    card = Card()
    card.add(
        say("erase.done"),
        say("erase.boats_now", names=erased.boats) if erased.boats else "",
        say("erase.sailors_now", names=erased.sailors) if erased.sailors else "",
    )
    if not erased.is_finished:
        card.add(say("erase.unfinished"))
    if erased.left:
        card.add(say("erase.left"), *(match_line(say, match) for match in erased.left))
    if erased.titles:
        card.add(say("erase.titles", titles=erased.titles))
    card.add(say("erase.copies"))
    return card
