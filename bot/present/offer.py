"""What a link offers to follow."""

from collections.abc import Sequence

from bot.present.card import Card
from bot.present.voice import Voice
from bot.service.following.offers import Offer


def offer_card(say: Voice, offer: Offer, lines: Sequence[str]) -> Card:
    card = Card()
    card.add(say("follow.classes", site=offer.site), *map(say.show, lines))
    if len(lines) > 1 and not offer.fleets:
        card.add(say("follow.how"))
    if any(not option.feed.course for option in offer.options):
        card.add(say("follow.own_courses"))
    others = [option.feed.name for option in offer.options if not option.suggested]
    if others:
        card.add(say("follow.others"), *map(say.show, others))
    return card
