"""The sites that can be followed, each behind the interface in `site.py`."""

from yarl import URL

from bot.service.context import Context
from bot.service.following.sites import halsail, manage2sail, page
from bot.service.following.sites.fetching import Fetcher
from bot.service.following.sites.site import Site
from bot.service.following.web import FURTHER_HOSTS, Web, further_hosts
from bot.text import UserError


def site_of(context: Context, web: Web, url: URL) -> Site:
    """Return the handler for the results site that a URL is on. Refuse any other host."""
    host = url.raw_host or ""
    if host in manage2sail.HOSTS:
        return manage2sail.Manage2Sail(Fetcher(context, web, manage2sail.HOSTS))
    if host in halsail.HOSTS:
        return halsail.HalSail(Fetcher(context, web, halsail.HOSTS))
    if host in page.SAILWAVE_HOSTS:
        return page.Sailwave(Fetcher(context, web, page.SAILWAVE_HOSTS), "Sailwave")
    if host in page.SAIL_SCORING_HOSTS:
        return page.SailScoring(Fetcher(context, web, page.SAIL_SCORING_HOSTS), "Sail Scoring")
    if host in further_hosts():
        return page.Page(Fetcher(context, web, further_hosts()), host)
    if host == halsail.ARCHIVE_HOST:
        raise UserError("follow.halsail_archive")
    raise UserError("follow.other_host", host=host[:100], setting=FURTHER_HOSTS)
