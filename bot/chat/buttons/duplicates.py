"""The list of boats, with a button that merges the likely duplicates in it."""

from bot.chat.buttons.lasting import LastingButton
from bot.chat.messages import MAX_DESCRIPTION, Message
from bot.chat.request import Request
from bot.chat.responding import Reply
from bot.present.boats import boats_card
from bot.present.card import length, note
from bot.service.admin import boats


async def boats_message(request: Request, course: str | None) -> Message:
    lists = await request.compute(boats.boat_lists, request.context, course)
    message = Message(boats_card(request.say, lists))
    if length(message.card.body()) > MAX_DESCRIPTION:
        message.files["boats.txt"] = boats_card(request.say.plain, lists).as_text().encode()
    if any(each.duplicates for each in lists):
        course_id = lists[0].course.id if course else ""
        custom_id = f"duplicates:{course_id}:{request.context.results.revision}"
        message.items = [DuplicatesButton(custom_id, request.say.plain("button.duplicates"))]
    return message


class DuplicatesButton(LastingButton, template=r"duplicates:(?P<course>\w*):(?P<revision>\d+)"):
    """Merges the likely duplicates, unless the results have changed since they were listed."""

    admin = True
    in_place = True

    async def press(self, request: Request) -> Reply:
        results = request.context.results
        course_id = self.parts["course"]
        course = results.course_of_button(course_id).name if course_id else None
        if int(self.parts["revision"]) != results.revision:  # the list may differ now
            message = await boats_message(request, course)
            message.card.sections.insert(0, [request.say("change.stale")])
            return message
        return note(request.say.say(await boats.merge_duplicates(request.context, course)))
