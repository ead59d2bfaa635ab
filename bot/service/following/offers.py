"""What a link offers to follow, kept while an admin decides."""

import secrets
from collections import Counter
from collections.abc import Collection, Sequence

from pydantic import BaseModel

from bot.names import MAX_NAME_LENGTH, name_key, tidy
from bot.service.context import Context
from bot.service.following.courses import course_name, links
from bot.service.following.sites import site_of
from bot.service.following.sites.site import Option
from bot.service.following.web import Web, as_url
from bot.service.importing import draft
from bot.text import UserError

MAX_SHOWN = 25


class Offer(BaseModel):
    """The options that one link leads to, with those chosen so far."""

    reference: str
    site: str
    pasted: str
    options: list[Option]
    fleet_shown: str = ""  # whose series the admin is choosing among

    @property
    def lines(self) -> list[str]:
        """The suggestion, as `name = course` lines to edit. A page may name its own courses."""
        feeds = (option.feed for option in self.options if option.suggested)
        return [f"{feed.name} = {feed.course}" if feed.course else feed.name for feed in feeds]

    @property
    def fleets(self) -> list[str]:
        """The fleets under which the site lists the club's series."""
        return list(dict.fromkeys(option.fleet for option in self.options if option.fleet))

    @property
    def shown(self) -> list[Option]:
        return [option for option in self.options if option.fleet == self.fleet_shown][:MAX_SHOWN]


async def look_up(context: Context, web: Web, pasted: str, course: str | None = None) -> Offer:
    """Fetch and keep a link's offer. `course` is for the linked series and its fleet's others."""
    course = _checked_course(course or "")
    url = as_url(pasted)
    site = site_of(context, web, url)
    link = site.link(url)
    options = await site.options(link)
    _number_namesakes(options)
    followed = {
        (each.follow.link, feed.address): course_name(context.results, feed)
        for each in await links(context)
        for feed in each.follow.feeds
    }
    followed_links = {link for link, _ in followed}
    for option in options:
        as_followed = followed.get((option.link, option.feed.address))
        given = course if option.fleet == options[0].fleet else ""
        option.feed.course = _as_stored(context, given or as_followed or _usual(context, option))
        if option.link in followed_links and as_followed is None:
            option.suggested = False
    fleet = options[0].fleet
    reference = secrets.token_hex(8)
    offer = Offer(
        reference=reference, site=site.name, pasted=link, options=options, fleet_shown=fleet
    )
    await keep(context, offer)
    return offer


def choose_in_fleet(offer: Offer, addresses: Collection[str]) -> None:
    """Of the series that are shown, suggest just these."""
    for option in offer.shown:
        option.suggested = option.feed.address in addresses


async def keep(context: Context, offer: Offer) -> None:
    await draft.store_text(context, offer.reference, offer.model_dump_json(), offer.reference)


async def kept(context: Context, reference: str) -> Offer:
    return Offer.model_validate_json(await draft.load_text(context, reference))


def _number_namesakes(options: Sequence[Option]) -> None:
    """Number options that share a name, so that a line names just one."""
    taken: Counter[str] = Counter()
    for option in options:
        key = name_key(option.feed.name)
        taken[key] += 1
        if taken[key] > 1:
            option.feed.name = f"{option.feed.name[: MAX_NAME_LENGTH - 7]} ({taken[key]})"


def _usual(context: Context, option: Option) -> str:
    """The course that the club has given this class before, or else the site's suggestion."""
    key = name_key(option.feed.name)
    known = (each.name for each in context.results.by_id.values() if key in each.course.classes)
    return next(known, option.feed.course)


def _as_stored(context: Context, course: str) -> str:
    stored = context.results.course_titled(course) if course else None
    return stored.name if stored else course


def _checked_course(typed: str) -> str:
    if len(tidy(typed)) > MAX_NAME_LENGTH:
        raise UserError("import.long_course", limit=MAX_NAME_LENGTH)
    return tidy(typed)


def chosen(context: Context, offer: Offer, lines: Sequence[str]) -> list[Option]:
    """The options that the lines name, each with its course. `name =` leaves one out."""
    by_name = {name_key(option.feed.name): option for option in offer.options}
    spelled: dict[str, str] = {}
    picked = {}
    for line in filter(None, map(tidy, lines)):
        if name_key(line) in by_name:
            picked[name_key(line)] = by_name[name_key(line)]
            continue
        key, course = _name_and_course(line, by_name)
        if course:
            option = by_name[key].model_copy(deep=True)
            option.feed.course = spelled.setdefault(name_key(course), _as_stored(context, course))
            picked[key] = option
    if not picked:
        raise UserError("follow.nothing_chosen")
    return [picked[key] for key in by_name if key in picked]


def _name_and_course(line: str, by_name: dict[str, Option]) -> tuple[str, str]:
    """Split a line after the longest name that it starts with: both sides may hold `=`."""
    for at in reversed(range(len(line))):
        if line[at] == "=" and name_key(line[:at]) in by_name:
            return name_key(line[:at]), _checked_course(line[at + 1 :])
    names = [option.feed.name for option in by_name.values()]
    raise UserError("follow.bad_line", value=line[:100], classes=names)
