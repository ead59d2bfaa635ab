"""The real discord.py client, run offline by simcord."""

from contextlib import asynccontextmanager

import discord
import simcord

from bot.chat.client import Bot
from bot.present.card import length
from bot.service.context import Service
from bot.service.following.web import Web
from tests.support.club import Club, as_bytes


class NoWeb(Web):
    async def get(self, url, hosts):
        raise AssertionError(f"This test has no stand-in for {url}")


def text_of(message):
    """A message's words, without its Markdown."""
    (embed,) = message.embeds
    return "\n".join(filter(None, (embed.title, embed.description, embed.footer.text))).replace(
        "**", ""
    )


def items_of(message):
    """Its buttons and menus as JSON, which a reply has already and a post has as objects."""
    rows = (row if isinstance(row, dict) else row.to_dict() for row in message.components)
    return [item for row in rows for item in row["components"]]


def labels_of(message):
    return [item.get("label") for item in items_of(message)]


def last_message(result):
    return result.followups[-1] if result.followups else result.response


class Server:
    def __init__(self, chat, name):
        self.chat, env = chat, chat.env
        self.guild = env.create_guild(name)
        self.channel = self.guild.create_text_channel("results")
        managers = self.guild.create_role(
            "Board", permissions=discord.Permissions(manage_guild=True)
        )
        self.admin = self.guild.add_member(env.create_user(f"admin-{name}"), roles=[managers])
        self.member = self.guild.add_member(env.create_user(f"member-{name}"))

    @property
    def club(self):
        return Club(self.chat.bot.resources.service, self.guild.id)

    async def run(self, command, who=None, /, **options):
        """The last message of the reply."""
        return last_message(await (who or self.admin).slash(self.channel, command, **options))

    async def ask(self, command, /, **options):
        return text_of(await self.run(command, self.member, **options))

    async def press(self, message, label, who=None):
        return last_message(await (who or self.admin).click(message, label=label))

    async def answer_under(self, post, label, who=None):
        """Press "Sailing" or "Not this week" on the card behind a post's My boat button."""
        return await self.press(await self.press(post, "My boat", who), label, who)

    async def preview(self, file, **options):
        return await self.run("results upload", file=("results.csv", as_bytes(file)), **options)

    async def upload(self, file, **options):
        return await self.press(await self.preview(file, **options), "Save")

    async def set_up(self, **options):
        return await self.run("setup", channel=self.channel, **options)

    async def show_admin_commands(self, role):
        """What a server's manager does under Server Settings, Integrations."""
        for command in await self.chat.bot.tree.fetch_commands():
            self.guild.set_command_permissions(command, {role: True})

    def posts(self):
        return [
            message
            for message in self.channel.history()
            if not message.interaction_metadata and message.author.bot
        ]

    async def told(self):
        """The direct messages that the admin has had."""
        channel = await self.chat.bot.create_dm(discord.Object(self.admin.id))
        return [text_of(message) async for message in channel.history(oldest_first=True)]


class Chat:
    def __init__(self, service, origin):
        self._service, self._origin = service, origin
        self.bot = self._new_bot()
        self.env = None

    def _new_bot(self):
        service = Service(self._service.database, self._service.clock)
        return Bot(service, Web(self._origin) if self._origin else NoWeb(), scheduled=False)

    async def server(self, name="club"):
        server = Server(self, name)
        await self.env.settle()
        return server

    async def restart(self):
        self.bot = self._new_bot()
        await self.env.restart_bot(self.bot)

    async def tick(self):
        await self.bot.rounds.follow()
        await self.bot.rounds.post()
        await self.env.settle()

    async def tick_at(self, moment):
        self._service.clock.set(moment)
        await self.tick()

    def check_limits(self):
        """What simcord lets through and Discord would not."""
        for request in self.env.http_requests:
            body = request.json if isinstance(request.json, dict) else {}
            body = body.get("data") or body
            assert len(body.get("choices", [])) <= 25
            assert all(
                0 < length(c["name"]) <= 100 and len(c["value"]) <= 100
                for c in body.get("choices", [])
            )
            for row in body.get("components") or []:
                for item in row.get("components", []):
                    assert item["type"] != discord.ComponentType.text_input.value  # needs a Label
                    assert item.get("min_values", 1) > 0 or item["required"] is False
            for embed in body.get("embeds") or []:
                assert body["allowed_mentions"] == {"parse": []}
                parts = (
                    embed.get("title", ""),
                    embed["description"],
                    embed.get("footer", {}).get("text", ""),
                )
                assert all(
                    length(part) <= limit
                    for part, limit in zip(parts, (256, 4096, 2048), strict=True)
                )
                assert sum(map(length, parts)) <= 6000
            for attachment in body.get("attachments") or []:
                assert (
                    attachment["filename"] != "chart.png"
                    or 0 < len(attachment["description"]) <= 1024
                )


@asynccontextmanager
async def running_chat(service, origin=None):
    chat = Chat(service, origin)
    chat.env = simcord.Env(chat.bot, settle_timeout=60)
    await chat.env.start()
    try:
        yield chat
    finally:
        await chat.env.shutdown()
    chat.env.raise_errors()
    chat.check_limits()
