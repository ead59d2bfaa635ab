"""Asking before web pages are turned on: who may do it, and whose names will be public."""

import discord

from bot.chat.buttons.lasting import LastingButton, LastingMenu
from bot.chat.messages import Message, in_menus, whole_or_attached
from bot.chat.request import Request
from bot.chat.responding import Reply
from bot.present.public_names import public_names_card
from bot.present.status import status_card
from bot.service.admin import public_courses, settings
from bot.service.hosting import hosting
from bot.service.posting.timetable import timetable
from bot.text import UserError

OWNING_ROLES = (discord.TeamMemberRole.admin, discord.TeamMemberRole.developer)


async def require_right_to_publish(request: Request) -> None:
    """Refuse unless this admin may turn pages on.

    Pages appear under the operator's address, and anyone is an admin of their own server.
    """
    if not hosting():
        raise UserError("site.not_hosted")
    if request.context.settings.site:
        return
    application = await request.interaction.client.application_info()
    if application.bot_public and request.user_id not in _owner_ids(application):
        raise UserError("public.owner_only", server=str(request.context.club.server_id))


def _owner_ids(application: discord.AppInfo) -> set[int]:
    if application.team:
        return {member.id for member in application.team.members if member.role in OWNING_ROLES}
    return {application.owner.id}


async def publish_message(request: Request) -> Message:
    """Return the names that would be public, with menus to leave courses out, and the button."""
    context = request.context
    say = request.say.plain
    courses = await request.compute(public_courses.names_by_course, context)
    labels = {course.id: say.show(course.courses) for course in courses}
    ticked = [course.id for course in courses if course.is_left_out]
    menus = [
        LeaveOutMenu.of(f"leave-out:{number}", say("public.menu"), part, ticked)
        for number, part in enumerate(in_menus(labels))
    ]
    label = say("public.done" if context.settings.site else "public.publish")
    button = PublishButton(f"publish:{context.results.revision}", label)
    items = [*menus, button]
    return whole_or_attached(request.say, lambda voice: public_names_card(voice, courses), items)


class LeaveOutMenu(LastingMenu, template=r"leave-out:\d"):
    """Saves which courses are kept off the pages."""

    async def choose(self, request: Request) -> Reply:
        offered = self.offered_in(request.interaction)
        left_off = public_courses.left_off_site(request.context, self.item.values, among=offered)
        await settings.change(request.context, {"left_off_site": left_off})
        return await publish_message(await request.refreshed())


class PublishButton(LastingButton, template=r"publish:(?P<revision>\d+)"):
    """Turns the pages on, unless the results have changed since the names were shown."""

    look = discord.ButtonStyle.primary
    admin = True
    in_place = True

    async def press(self, request: Request) -> Reply:
        await require_right_to_publish(request)
        if int(self.parts["revision"]) != request.context.results.revision:
            message = await publish_message(request)
            message.card.sections.insert(0, [request.say("change.stale")])
            return message
        await settings.change(request.context, {"site": True, "contact_id": request.user_id})
        context = (await request.refreshed()).context
        return status_card(request.say, await settings.status(context), await timetable(context))


BUTTONS = (LeaveOutMenu, PublishButton)
