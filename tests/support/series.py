"""Asking for series tables, and simulated pages that publish them."""

from bot.present.standings import standings_json, table_page
from bot.service.admin import series
from bot.service.forecasts.when import When
from bot.service.series import choosing
from tests.support.club import ENGLISH, Club, weeks
from tests.support.samples import page_of, sailwave_table


class InSeasonClub(Club):
    """A club in which it is always the evening of the latest race, so that its series runs."""

    async def load(self, *files, **options):
        self.service.clock.set("2026-12-01 12:00")  # a race in the future would be refused
        plan = await super().load(*files, **options)
        if days := [race.date for race in await self.races() if race.date]:
            self.service.clock.set(f"{max(days)} 22:00")
        return plan


async def asked(club, name=None, **when):
    (found,) = choosing.to_show(await club.context(), When(**when), name)
    return found


async def standings(club, name=None, **when):
    return (await asked(club, name, **when)).standings


async def table(club, name=None, **when):
    """As in `1 A 3, 2 B 5.5`."""
    lines = (await standings(club, name, **when)).lines
    return ", ".join(f"{line.rank} {line.name} {line.net:g}" for line in lines)


async def reply(club, name=None, **when):
    return table_page(ENGLISH, await asked(club, name, **when)).card.as_text()


async def as_json(club, name=None, **when):
    return standings_json(choosing.fitting(await club.context(), When(**when), name))


async def names(club, **when):
    return [each.series.name for each in choosing.fitting(await club.context(), When(**when))]


async def set_series(club, name=None, course=None, season=None, **rules):
    changed = await series.change(await club.context(), name, When(course, season), **rules)
    return changed[0]


def series_page(title, days, rows, discards=0):
    """A Sailwave summary, from rows of `rank,boat,sail,a score for each day,total,net`."""
    races = ",".join(f"R{number} {day}" for number, day in enumerate(days, start=1))
    columns = f"rank boat sailno {'race ' * len(days)} total nett"
    rows = [f"Rank,Boat,SailNo,{races},Total,Nett", *rows]
    caption = f"Sailed: {len(days)}, Discards: {discards}"
    return page_of(
        sailwave_table("summary", "Bay", columns, rows, caption), head=f"<h1>{title}</h1>"
    )


def titled(title, *orders, start="2026-05-06"):
    """A results file of weekly races in a series of this name."""
    head, *rows = weeks(*orders, start=start).splitlines()
    return "\n".join([f"{head},series", *(f"{row},{title}" for row in rows)])
