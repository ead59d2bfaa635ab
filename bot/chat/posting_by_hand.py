"""Sending the latest posts because an admin asks for them now."""

from bot.chat.request import Request
from bot.present.card import Card
from bot.present.voice import Markup


async def post_now(request: Request, course: str | None) -> Card:
    """Send the posts that are missing, and return a reply with a link to each post."""
    server_id = request.interaction.guild_id or 0
    card = Card()
    for made, new in await request.resources.posting.post_now(server_id, course):
        link = f"https://discord.com/channels/{server_id}/{made.channel_id}/{made.message_id}"
        key = "post.sent" if new else "post.already"
        card.add(request.say(key, course=made.course_name, date=made.day, link=Markup(link)))
    return card
