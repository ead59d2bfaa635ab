"""What a command, a button or a form is handed: who asks, their club, and the bot's resources."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import ParamSpec, Protocol, TypeVar

import discord

from bot.chat.translation import AnyCommand
from bot.languages import language_for
from bot.present.voice import Voice
from bot.service.context import Context, Service
from bot.service.following.web import Web
from bot.service.forecasts.finder import Asker
from bot.service.forecasts.when import When
from bot.service.members import profile
from bot.text import UserError
from bot.workers.shares import Shares
from model.records import Actor
from storage.clubs import Settings
from storage.posts import Post

P = ParamSpec("P")
T = TypeVar("T")

PATIENCE_SECONDS = 0.4


class Posting(Protocol):
    """What `/results post` needs from the job that posts."""

    async def post_now(self, server_id: int, course: str | None) -> list[tuple[Post, bool]]:
        """Post the latest race days. With each post: whether it is new."""


@dataclass(frozen=True)
class Resources:
    """All that handlers need from the running bot."""

    service: Service
    web: Web
    posting: Posting
    commands: Sequence[AnyCommand]
    glances: Shares = field(default_factory=lambda: Shares(threads=4, for_one_club=2))


class Client(discord.Client):
    """A Discord client through which every interaction can reach the bot's resources."""

    resources: Resources


Interaction = discord.Interaction[Client]


@dataclass(frozen=True)
class Request:
    """One interaction, with its club as it stands and the language of whoever asked."""

    interaction: Interaction
    context: Context
    say: Voice

    @property
    def resources(self) -> Resources:
        return self.interaction.client.resources

    @property
    def user_id(self) -> int:
        return self.interaction.user.id

    def when(
        self, course: str | None = None, season: int | None = None, date: str | None = None
    ) -> When:
        return When(course, season, date, self.say.language.date_order)

    async def asker(self) -> Asker:
        return Asker(await profile.own_boats(self.context, self.user_id))

    async def compute(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Do slow work, such as anything that may fit a model, off the event loop."""
        return await self.context.compute(work, *args, **kwargs)

    async def glance(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Do a look-up that fits no model, in threads where it waits behind no fit."""
        return await self.resources.glances.run(self.context.owner, partial(work, *args, **kwargs))

    async def refreshed(self) -> "Request":
        """The same request, seeing what has been saved since it began."""
        return await request_for(self.interaction, server_id=self.context.club.server_id)


def voice_for(interaction: Interaction) -> Voice:
    return Voice(language_for(interaction.locale.value), discord=True)


def club_voice(settings: Settings) -> Voice:
    """For what is sent unasked, and so has no member's language to go by."""
    return Voice(language_for(settings.language), discord=True)


def manages_server(interaction: Interaction) -> bool:
    return interaction.permissions.manage_guild or interaction.permissions.administrator


def is_admin(interaction: Interaction, settings: Settings) -> bool:
    user = interaction.user
    role_id = settings.role_id
    has_role = isinstance(user, discord.Member) and role_id is not None and user.get_role(role_id)
    return manages_server(interaction) or bool(has_role)


async def request_for(
    interaction: Interaction,
    admin: bool = False,
    at_once: bool = False,
    server_id: int | None = None,
) -> Request:
    """Return the request for an interaction. With `admin`, anyone else is refused.

    `at_once` is for what cannot be deferred. Its results may be a change behind, or none.
    A direct message belongs to no server, so its buttons name one, and are only for its admins.
    """
    server_id = interaction.guild_id or server_id
    if server_id is None:  # None would mean the operator's local club
        raise UserError("access.server_only")
    user = interaction.user
    service = interaction.client.resources.service
    actor = Actor(user.name, "discord", user.id)
    patience = PATIENCE_SECONDS if at_once else None
    context = await service.context(server_id, actor, patience)
    if interaction.guild_id:
        is_allowed = not admin or is_admin(interaction, context.settings)
    else:
        is_allowed = await _is_admin_there(interaction, server_id, context.settings)
    if not is_allowed:
        raise UserError("access.admin_only")
    return Request(interaction, context, voice_for(interaction))


async def _is_admin_there(interaction: Interaction, server_id: int, settings: Settings) -> bool:
    """Return whether the user of a direct message is, by now, an admin in that server."""
    guild = interaction.client.get_guild(server_id)
    if not guild:
        raise UserError("button.gone")
    with suppress(discord.NotFound):  # they have left the server
        member = await guild.fetch_member(interaction.user.id)
        has_role = settings.role_id is not None and member.get_role(settings.role_id)
        return member.guild_permissions.manage_guild or bool(has_role)
    return False
