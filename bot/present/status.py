"""A club's settings and the bot's health, as `/setup` shows them."""

from collections.abc import Iterator, Sequence
from zoneinfo import ZoneInfo

from bot.languages import language_for
from bot.present.card import Card
from bot.present.voice import Markup, Voice
from bot.service.admin.settings import EACH_RACE_DAY, Status
from bot.service.following.courses import FollowedLink
from bot.service.notices import text_of
from bot.service.posting.timetable import Timetable
from bot.text import Text
from model.season import DEFAULT_PRIOR_SD
from storage.clubs import Settings
from storage.notices import Notice, Particulars


def status_card(say: Voice, status: Status, timetable: Timetable) -> Card:
    settings = status.settings
    card = Card(say("setup.title"))
    card.add(
        channel_line(say, settings.channel_id),
        *(
            say("setup.own_channel", courses=courses, channel=_channel(say, channel_id))
            for channel_id, courses in timetable.own_channels.items()
        ),
        _slot_line(say, settings),
        say("setup.next", when=timetable.next_post.astimezone(settings.zone)),
    )
    card.add(
        say("setup.language", language=language_for(settings.language).name),
        say("setup.role", role=_role(say, settings)) if settings.role_id else say("setup.no_role"),
        _model_line(say, settings),
    )
    card.add(
        _site_line(say, status),
        say("public.status", courses=status.left_off_site) if status.left_off_site else "",
        say("site.club_name", name=settings.club_name) if settings.club_name else "",
    )
    card.add(*follow_lines(say, status.links, settings.zone))
    if status.notices:
        card.add(say("setup.problems"), *(say.say(notice_text(each)) for each in status.notices))
    else:
        card.add(say("setup.healthy"))
    return card


def channel_chosen(say: Voice, settings: Settings) -> Markup:
    """Return where, when and in which language the posts will come."""
    return say(
        "first.channel_chosen",
        channel=_channel(say, settings.channel_id or 0),
        slot=_slot_line(say, settings),
        language=language_for(settings.language).name,
    )


def role_needs_showing(say: Voice, settings: Settings) -> Markup:
    """Return how to let the admin role see its commands, which a bot cannot do by itself."""
    return say("setup.show_to_role", role=_role(say, settings))


def _role(say: Voice, settings: Settings) -> Markup:
    return Markup(f"<@&{settings.role_id}>" if say.discord else settings.role_id)


def _slot_line(say: Voice, settings: Settings) -> Markup:
    return say(
        "setup.slot" if settings.posts_weekly else "setup.slot_each_race_day",
        weekday=say.weekday(settings.weekday),
        time=Markup(f"{settings.time:%H:%M}"),
        zone=settings.timezone,
    )


def _model_line(say: Voice, settings: Settings) -> Markup:
    """Discord names the model only for a club that has set its prior SD, and so knows the word."""
    if say.discord and settings.prior_sd is None:
        return say("setup.remembers" if settings.model == "form" else "setup.starts_afresh")
    return say("setup.model", model=settings.model, prior_sd=settings.prior_sd or DEFAULT_PRIOR_SD)


def _site_line(say: Voice, status: Status) -> Markup:
    if status.site_url:
        return say("site.on", url=Markup(status.site_url))
    return say("site.on_without_url" if status.settings.site else "site.off")


def posting_day(say: Voice, day: int) -> Markup:
    """A choice for the `weekday` option."""
    return say("setup.each_race_day") if day == EACH_RACE_DAY else say.weekday(day)


def channel_line(say: Voice, channel_id: int | None) -> Markup:
    if not channel_id:
        return say("setup.no_channel")
    return say("setup.channel", channel=_channel(say, channel_id))


def _channel(say: Voice, channel_id: int) -> Markup:
    return Markup(f"<#{channel_id}>" if say.discord else channel_id)


def follow_lines(say: Voice, links: Sequence[FollowedLink], zone: ZoneInfo) -> Iterator[str]:
    if not links:
        yield say("follow.off")
    for link in links:
        follow = link.follow
        if follow.state == "ended":
            yield say("follow.ended", site=follow.site, title=follow.title)
            continue
        yield say("follow.on", site=follow.site)
        for feed, course in zip(follow.feeds, link.courses, strict=True):
            yield say.show(f"{feed.name} → {course}" if course else feed.name)
        if any(p.read_at for p in follow.progress.values()) and not link.has_results:
            yield say("follow.no_results_yet")
        if follow.last_check_at:
            when = follow.last_check_at.astimezone(zone)
            failure = next((feed.failure for feed in follow.feeds if feed.failure), None)
            if failure:
                yield say("follow.last_check_failed", when=when, cause=text_of(failure))
            else:
                yield say("follow.last_check", when=when)


def notice_text(notice: Notice) -> Text:
    detail = notice.detail
    if isinstance(detail, str):
        return Text(notice.message, detail=detail)
    if isinstance(detail, Particulars):
        cause = text_of(detail.cause) if detail.cause else ""
        return Text(notice.message, scope=detail.scope, items=detail.items, cause=cause)
    return Text(notice.message, detail=[Text(f"permission.{each}") for each in detail])
