"""What the guides describe, done to the real Discord client by simulated clubs on a fixed clock.

Each scene keeps the bot's messages under the names by which the guides quote them.
"""

import datetime as dt

import discord

from bot.service.demo_club import COURSES, LAST_DAY, SERIES, simulated_results
from tests.manual.pages import DOCS, as_quote
from tests.support.application import set_application
from tests.support.chat import items_of, labels_of, last_message, running_chat
from tests.support.following import publish
from tests.support.replays import direct_messages
from tests.support.sites import EVENT, stand_in

SAMPLE = DOCS / "guides/sample-results.csv"
WEEK = dt.timedelta(weeks=1)


class Story:
    """Collects the quotes. A subclass may take the pictures too."""

    def __init__(self):
        self.quotes = {}

    def quote(self, name, message):
        self.quotes[name] = as_quote(message)
        return message

    async def photograph(self, name, server, message):
        pass

    async def photograph_web_pages(self, club):
        pass

    async def tell(self, service):
        """Run every scene, and return the quotes by name."""
        clock = service.clock
        async with stand_in(clock) as site, running_chat(service, site.origin) as chat:
            await first_race_night(self, await club_server(chat), clock, dt.date(2025, 5, 17))
            server = await club_server(chat)
            await a_wednesday_in_july(self, server, clock)
            await for_members(self, server)
            await fixing_mistakes(self, server, clock)
            await adding_results(self, server, clock, site)
            await turning_pages_on(self, server)
            await two_boats_called_frida(self, await club_server(chat), clock)
            await the_end_of_a_series(self, await club_server(chat), clock)
        return self.quotes


async def club_server(chat):
    """Return a new server with names that read well in a quote."""
    server = await chat.server("Bay Sailing Club")
    officers = server.guild.create_role(
        "Officers", permissions=discord.Permissions(manage_guild=True)
    )
    server.admin = server.guild.add_member(chat.env.create_user("Ida"), roles=[officers])
    server.member = server.guild.add_member(chat.env.create_user("Casper"))
    await chat.env.settle()
    return server


def race_nights(course, weeks):
    """Return a file for each race of the demo's club. The tenth is on its last day."""
    last_day = LAST_DAY + (weeks - 10) * WEEK
    header, *rows = (
        simulated_results(last_day, weeks, {course: COURSES[course]}).decode().split("\n")
    )
    return [
        "\n".join([f"{header},series", *(f"{row},{SERIES}" for row in rows if f",R{n}," in row)])
        for n in range(1, weeks + 1)
    ]


async def fill_in(server, message, label, **values):
    form = await server.admin.click(message, label=label)
    return last_message(await server.admin.submit_modal(form, values))


async def choose(who, message, label):
    ((menu, value),) = (
        (item, option["value"])
        for item in items_of(message)
        for option in item.get("options", ())
        if option["label"] == label
    )
    return last_message(await who.select(message, [value], custom_id=menu["custom_id"]))


async def paste(server, text, **options):
    form = await server.admin.slash(server.channel, "results paste", **options)
    return last_message(await server.admin.submit_modal(form, {"text": text}))


async def undo(server, **options):
    return await server.press(await server.run("results undo", **options), "Take it back")


async def first_race_night(story, server, clock, today):
    clock.set(f"{today} 20:00")
    await server.chat.bot.greeter.greet_new_servers()
    await server.chat.env.settle()
    hello = story.quote("hello", server.posts()[0])
    menu = await server.press(hello, "Choose a channel")
    chosen = await server.admin.select(
        menu, [server.channel], custom_id=items_of(menu)[0]["custom_id"]
    )
    reply = story.quote("channel-chosen", last_message(chosen))
    reply = await fill_in(server, reply, "Upload results", file=(SAMPLE.name, SAMPLE.read_bytes()))
    reply = await choose(server.admin, story.quote("which-season", reply), str(today.year))
    if "Save" in labels_of(reply):
        reply = await server.press(story.quote("sample-preview", reply), "Save")
        story.quote("sample-saved", reply)
        reply = await fill_in(
            server, reply, "Date for Sample Fleet", text=f"{today.day} {today:%B}"
        )
    else:  # on a race day, the bot asks at once whether the last race was today's
        reply = await choose(server.admin, reply, f"{today.day} {today:%b %Y}")
        reply = await server.press(reply, "Save")
    await server.press(story.quote("sample-dated", reply), "Send the post now")
    story.quote("sample-post", server.posts()[-1])
    while (await server.club.context()).results.courses:
        await undo(server)


async def a_wednesday_in_july(story, server, clock):
    """Nine races have been sailed, a member has made picks, and the tenth race is posted."""
    *earlier, ninth, tenth = race_nights("Long Course", 10)
    clock.set(f"{LAST_DAY - WEEK} 21:00")
    await server.set_up()
    await server.club.load(*earlier, ninth)
    story.quote("series-set", await server.run("series set", races=16, discards="4,8,12"))
    await server.chat.tick_at(f"{LAST_DAY - WEEK} 22:00")
    karen = server.guild.add_member(server.chat.env.create_user("Karen"))
    duels = await server.press(server.posts()[-1], "Picks", karen)
    for side in labels_of(duels)[1:6:2]:
        await server.press(duels, side, karen)

    clock.set(f"{LAST_DAY} 21:00")
    preview = story.quote("weekly-preview", await server.preview(tenth))
    await server.press(preview, "Save")
    await server.chat.tick_at(f"{LAST_DAY} 22:00")
    await story.photograph_web_pages(server.club)


async def for_members(story, server):
    member, post = server.member, story.quote("post", server.posts()[-1])
    await story.photograph("post", server, post)
    odds = await server.run("odds", member, boat="Casper", opponent="Christian")
    await story.photograph("odds", server, story.quote("odds", odds))
    story.quote("standings", await server.run("standings", member))
    story.quote("accuracy", await server.run("accuracy", member))
    card = await choose(member, await server.press(post, "My boat", member), "Casper Gannet")
    await story.photograph("my-boat", server, story.quote("my-boat", card))
    duels = await server.press(post, "Picks", member)
    story.quote("picks", await server.press(duels, labels_of(duels)[0], member))


async def fixing_mistakes(story, server, clock):
    """Each mistake is made on the morning after the tenth race, and then taken back."""
    clock.set(f"{LAST_DAY + dt.timedelta(days=1)} 09:00")
    story.quote("protest", await server.run("results edit", race="R10", boat="Lars", code="DSQ"))
    await server.chat.tick()
    clock.advance(minutes=6)
    await server.chat.tick()
    story.quote("protest-reply", server.posts()[-1])
    await undo(server)

    redress = await server.run("results edit", race="R10", boat="Casper", code="RDG", points=3)
    story.quote("redress", redress)
    await undo(server)

    story.quote("void", await server.run("results void", race="R10"))
    clock.set(f"{LAST_DAY + WEEK} 21:00")
    eleventh = race_nights("Long Course", 11)[-1]
    story.quote("resailed-preview", await server.preview(eleventh.replace(",R11,", ",R10,")))
    await undo(server)

    misspelt = eleventh.replace("Jens Plover", "Jens Plower")
    preview = story.quote("misspelt-preview", await server.preview(misspelt))
    await server.press(preview, "Save")
    story.quote("merged", await server.run("boats merge", boat="Jens Plower", into="Jens Plover"))
    await undo(server)
    reply = story.quote("undo", await server.run("results undo"))
    await server.press(reply, "Take it back")


async def adding_results(story, server, clock, site):
    preview = await paste(server, "Jens\nCasper\nAstrid\nFreja\nLars DNF")
    await server.press(story.quote("typed-preview", preview), "Save")
    story.quote("typed-merged", await server.run("series merge", series="Long Course", into=SERIES))

    finnish = "Vene,Sija\nHaahka,1\nTiira,2\nKuikka,3"
    story.quote("unknown-columns", await server.preview(finnish))

    publish(site, Keelboats={str(LAST_DAY): {"Auk": 3600, "Brant": 3660, "Curlew": 3720}})
    story.quote("follow-offer", await server.run("results follow", link=EVENT))


async def turning_pages_on(story, server):
    set_application(server.chat, bot_public=False)
    story.quote("public-names", await server.run("setup", site=True, club_name="Bay Sailing Club"))


async def two_boats_called_frida(story, server, clock):
    """They sail in different weeks. The club's short history also shows how changes are listed."""
    for day, label, sail in (LAST_DAY, "R1", "DEN 101"), (LAST_DAY + WEEK, "R2", "DEN 202"):
        clock.set(f"{day} 21:00")
        await server.upload(
            "Course,Date,Race,Boat,Sail number,Place\n"
            f"Short Course,{day},{label},Auk,DEN 7,1\n"
            f"Short Course,{day},{label},Frida,{sail},2"
        )
    story.quote("split", await server.run("boats split", boat="Frida", other="DEN 202"))
    story.quote("history", await server.run("results show"))


async def the_end_of_a_series(story, server, clock):
    """A series whose length nobody has stated falls silent."""
    last_day = LAST_DAY + 2 * WEEK
    clock.set(f"{last_day} 21:00")
    await server.set_up()
    await server.club.load(*race_nights("Short Course", 12))
    await server.run("series set", discards="4,8,12")
    await server.chat.tick_at(f"{last_day} 22:00")
    await server.chat.tick_at(f"{last_day + dt.timedelta(days=16)} 09:00")
    question = story.quote("last-race", (await direct_messages(server))[-1])
    await server.admin.user.click(question, label="Yes, it was the last")
    await server.chat.tick()
    story.quote("finale", server.posts()[-1])
