"""A club that follows links to a stand-in, driven through the service."""

from bot.cli import previewing
from bot.present.status import notice_text
from bot.service import notices
from bot.service.context import Service
from bot.service.following import checking, control, offers
from bot.service.following.web import Web
from bot.service.importing import uploads
from tests.support.club import Club, as_option, in_every_language
from tests.support.samples import class_payload


class Follower(Club):
    def __init__(self, service, site, server_id=1):
        super().__init__(service, server_id)
        self.clock = service.clock
        self.site = site
        self.web = Web(site.origin)
        self.told = []  # each notice, as an admin would have been told it

    def restart(self):
        self.service = Service(self.service.database, self.clock)

    async def offer(self, link, course=None):
        return await offers.look_up(await self.context(), self.web, link, course)

    async def follow(self, link, course=None, lines=None):
        offer = await self.offer(link, course)
        await control.start(await self.context(), offer, lines or offer.lines)

    async def tick(self):
        await checking.check(self.service, self.web, self.server_id)
        context = await self.context()
        for notice in await notices.current(context):
            if not notice.told:
                self.told.append(in_every_language(notice_text(notice)))
                await notices.mark_told(context, notice)

    async def ticks(self, count, **gap):
        for _ in range(count):
            self.clock.advance(**gap)
            await self.tick()

    async def at(self, moment):
        """A check then, and the one that confirms it."""
        self.clock.set(moment)
        await self.tick()
        await self.ticks(1, minutes=25)

    async def problems(self):
        current = await notices.current(await self.context())
        return [in_every_language(notice_text(notice)) for notice in current]

    async def load_season(self, link=None, **answers):
        """Returns what was left out."""
        context = await self.context()
        (follow,) = await control.matching(context, self.web, link)
        draft, left_out = await control.season_so_far(context, self.web, follow)
        previewing.give(draft, dict(map(as_option, answers.items())))
        plan = await uploads.preview(context, draft)
        assert not plan.blocked, plan.questions
        if plan.records:
            await uploads.save(context, draft, plan)
        return [in_every_language(text) for text in left_out]

    async def days(self, course=None):
        return [race.date and str(race.date) for race in await self.races(course)]


def publish(site, **classes):
    """Manage2Sail classes, as `Bay_1={date: {boat: seconds or code}}`."""
    for key, races in classes.items():
        name = key.replace("_", " ")
        site.classes[name] = class_payload(name, races)
