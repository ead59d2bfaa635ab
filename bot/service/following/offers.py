"""The classes, series or page that a link offers to follow, stored while an admin chooses."""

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

MAX_SHOWN = 25  # the most options that a Discord menu holds


class Offer(BaseModel):
    """The options that one link leads to, with those chosen so far."""

    reference: str
    site: str
    pasted: str
    options: list[Option]
    fleet_shown: str = ""  # whose series the admin is choosing among

    @property
    def lines(self) -> list[str]:
        """Return the suggested options as `name = course` lines, for the admin to edit.

        A line is only the name where the page's own fleets are to become the courses.
        """
        feeds = (option.feed for option in self.options if option.suggested)
        return [f"{feed.name} = {feed.course}" if feed.course else feed.name for feed in feeds]

    @property
    def fleets(self) -> list[str]:
        """Return the names of the fleets under which the site lists the club's series."""
        return list(dict.fromkeys(option.fleet for option in self.options if option.fleet))

    @property
    def shown(self) -> list[Option]:
        """Return the options of the fleet that the admin is looking at, as many as fit a menu."""
        return [option for option in self.options if option.fleet == self.fleet_shown][:MAX_SHOWN]


async def look_up(context: Context, web: Web, pasted: str, course: str | None = None) -> Offer:
    """Ask the site what can be followed from a pasted link, and store and return that offer.

    Each option gets a suggested course: `course` if the option is in the linked series' fleet, else
    the one that it is already followed for, else its usual one. When a followed link is given
    again, what the admin left out before is not suggested.
    """
    course = _checked_course(course or "")
    url = as_url(pasted)
    site = site_of(context, web, url)
    link = site.link(url)
    options = await site.options(link)
    _number_namesakes(options)
    followed_courses = {
        (known.follow.link, feed.address): course_name(context.results, feed)
        for known in await links(context)
        for feed in known.follow.feeds
    }
    followed_links = {link for link, _ in followed_courses}
    for option in options:
        followed_course = followed_courses.get((option.link, option.feed.address))
        given = course if option.fleet == options[0].fleet else ""
        suggested = given or followed_course or _usual_course(context, option)
        option.feed.course = _as_stored(context, suggested)
        if option.link in followed_links and followed_course is None:
            option.suggested = False
    fleet = options[0].fleet
    reference = secrets.token_hex(8)
    offer = Offer(
        reference=reference, site=site.name, pasted=link, options=options, fleet_shown=fleet
    )
    await keep(context, offer)
    return offer


def choose_in_fleet(offer: Offer, addresses: Collection[str]) -> None:
    """Select exactly these series among those shown. Other fleets' choices stay as they are."""
    for option in offer.shown:
        option.suggested = option.feed.address in addresses


async def keep(context: Context, offer: Offer) -> None:
    """Store the offer under its reference, so that a later button press can load it."""
    await draft.store_text(context, offer.reference, offer.model_dump_json(), offer.reference)


async def kept(context: Context, reference: str) -> Offer:
    """Return the offer that was stored under this reference."""
    return Offer.model_validate_json(await draft.load_text(context, reference))


def _number_namesakes(options: Sequence[Option]) -> None:
    """Rename a second option called `Bay` to `Bay (2)`, and so on, so that a line names one."""
    times_seen: Counter[str] = Counter()
    for option in options:
        key = name_key(option.feed.name)
        times_seen[key] += 1
        if times_seen[key] > 1:
            option.feed.name = f"{option.feed.name[: MAX_NAME_LENGTH - 7]} ({times_seen[key]})"


def _usual_course(context: Context, option: Option) -> str:
    """Return the course that the club has put this class on before, or else the site's suggestion.

    Manage2Sail gets a new event each season, and the admin need not group its classes again.
    """
    key = name_key(option.feed.name)
    courses = context.results.by_id.values()
    known = (stored.name for stored in courses if key in stored.course.classes)
    return next(known, option.feed.course)


def _as_stored(context: Context, course: str) -> str:
    """Return the stored name of the course that this name means, or the name itself if new."""
    stored = context.results.course_titled(course) if course else None
    return stored.name if stored else course


def _checked_course(typed: str) -> str:
    """Return a typed course name with its spaces tidied. Refuse one that is too long."""
    if len(tidy(typed)) > MAX_NAME_LENGTH:
        raise UserError("import.long_course", limit=MAX_NAME_LENGTH)
    return tidy(typed)


def chosen(context: Context, offer: Offer, lines: Sequence[str]) -> list[Option]:
    """Return the options that the admin's `name = course` lines name, each with its course.

    A name alone keeps its suggested course, and `name =` leaves the option out. A line with an
    unknown name is refused, and so is a choice of nothing.
    """
    by_name = {name_key(option.feed.name): option for option in offer.options}
    course_spellings: dict[str, str] = {}
    picked = {}
    for line in filter(None, map(tidy, lines)):
        if name_key(line) in by_name:
            picked[name_key(line)] = by_name[name_key(line)]
            continue
        key, course = _name_and_course(line, by_name)
        if course:
            option = by_name[key].model_copy(deep=True)
            option.feed.course = course_spellings.setdefault(
                name_key(course), _as_stored(context, course)
            )
            picked[key] = option
    if not picked:
        raise UserError("follow.nothing_chosen")
    return [picked[key] for key in by_name if key in picked]


def _name_and_course(line: str, by_name: dict[str, Option]) -> tuple[str, str]:
    """Split a `name = course` line into the key of an option's name and the course, or refuse it.

    A name may itself hold `=`, as the class `CR 3,4,5,6 & SW>=90` does, so the longest name that
    fits is taken.
    """
    for at in reversed(range(len(line))):
        if line[at] == "=" and name_key(line[:at]) in by_name:
            return name_key(line[:at]), _checked_course(line[at + 1 :])
    names = [option.feed.name for option in by_name.values()]
    raise UserError("follow.bad_line", value=line[:100], classes=names)
