"""A club's settings and the bot's health, as `/setup` shows them."""

from collections.abc import Iterator
from zoneinfo import ZoneInfo

from bot.languages import language_for
from bot.present.card import Card
from bot.present.voice import Markup, Voice
from bot.service.admin.settings import Status
from bot.text import Text
from model.season import DEFAULT_PRIOR_SD
from storage.follows import Follow
from storage.notices import Notice


def status_card(say: Voice, status: Status) -> Card:
    settings = status.settings
    card = Card(say("setup.title"))
    channel = Markup(f"<#{settings.channel_id}>" if say.discord else settings.channel_id)
    role = Markup(f"<@&{settings.role_id}>" if say.discord else settings.role_id)
    card.add(
        say("setup.channel", channel=channel) if settings.channel_id else say("setup.no_channel"),
        say(
            "setup.slot",
            weekday=say.weekday(settings.weekday),
            time=Markup(f"{settings.time:%H:%M}"),
            zone=settings.timezone,
        ),
        say("setup.next", when=status.next_post.astimezone(settings.zone)),
    )
    card.add(
        say("setup.language", language=language_for(settings.language).name),
        say("setup.role", role=role) if settings.role_id else say("setup.no_role"),
        say("setup.model", model=settings.model, prior_sd=settings.prior_sd or DEFAULT_PRIOR_SD),
    )
    card.add(*follow_lines(say, status.follow, settings.zone))
    if status.notices:
        card.add(say("setup.problems"), *(say.say(notice_text(each)) for each in status.notices))
    else:
        card.add(say("setup.healthy"))
    return card


def follow_lines(say: Voice, follow: Follow | None, zone: ZoneInfo) -> Iterator[str]:
    yield say(f"follow.{follow.state if follow else 'off'}")
    if follow and follow.state != "off":
        yield from (
            say.show(f"{each.name} → {each.course}") for each in follow.classes if each.course
        )
        if follow.last_check_at:
            key = "follow.last_check_failed" if follow.failures else "follow.last_check"
            yield say(key, when=follow.last_check_at.astimezone(zone))


def notice_text(notice: Notice) -> Text:
    if isinstance(notice.detail, str):
        return Text(notice.message, detail=notice.detail)
    return Text(notice.message, detail=[Text(f"permission.{each}") for each in notice.detail])
