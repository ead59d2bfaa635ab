"""One boat's season: the reply to `/boat`."""

from functools import partial

from bot.present import charts
from bot.present.card import Card, Chart
from bot.present.common import basis, interval, record, short_of_finishes
from bot.present.fleet import next_race_heading, too_few
from bot.present.odds import last_season_hint, why_against_the_record
from bot.present.post_series import series_name, stage
from bot.present.voice import LEAST_CHANCE, Voice
from bot.service.forecasts.forecast import Outlook
from bot.service.members.profile import InSeries, Outing, Profile
from bot.service.members.progress import Improvement

RECENT_RESULTS = 5
PERIODS = {
    "spring": "progress.spring",
    "first_half": "progress.first_half",
    "last_season": "progress.last_season",
}


def profile_card(say: Voice, profile: Profile) -> Card:
    forecast = profile.forecast
    places = [outing.place for outing in profile.outings if outing.place]
    card = Card(say.show(profile.boat))
    card.add(
        say("boat.summary", course=forecast.course, finishes=len(places), wins=profile.wins.course),
        *(say("boat.class_wins", name=name, wins=n) for name, n in profile.wins.by_class.items()),
        basis(say, forecast),
    )
    _add_odds(say, card, profile)
    for each in profile.series:
        card.add(*_in_series(say, each, profile.fleet.season_is_over))
    if (rival := profile.rival) and rival.chance:
        chance = rival.chance.probability
        card.add(
            say("boat.rival", opponent=rival.opponent, chance=chance, record=record(say, rival)),
            why_against_the_record(say, rival),
        )
    if profile.progress:
        card.add(say("progress.heading"), *(progress_line(say, each) for each in profile.progress))
    elif places:
        card.add(say("progress.too_early"))
    if profile.outings:
        recent = profile.outings[::-1][:RECENT_RESULTS]
        card.add(say("boat.recent"), *(_outing(say, outing) for outing in recent))
        card.chart = _season_chart(say.plain, profile, places)
    return card


def _in_series(say: Voice, entry: InSeries, season_is_over: bool) -> list[str]:
    standings, line, chance, stakes = entry
    lines: list[str] = [
        say("bold", value=series_name(say, standings)),
        stage(say, standings),
        say("boat.rank", rank=line.rank, boats=len(standings.lines), points=float(line.net)),
    ]
    if standings.has_won(line):
        lines.append(say("boat.has_won" if len(standings.champions) == 1 else "boat.shares"))
    elif standings.cannot_win(line) and not standings.ended:
        lines.append(say("boat.cannot_win"))
    elif stakes:
        lines.append(say("boat.title", chance=chance))
        if stakes.if_wins >= LEAST_CHANCE and not season_is_over:
            lines.append(say("boat.stakes", **stakes._asdict()))
    return lines


def _add_odds(say: Voice, card: Card, profile: Profile) -> None:
    """The next race with turnout, and then the boat's prospects if all sail."""
    fleet = profile.fleet
    next_race = fleet.next_race
    chance = next_race.chances.get(profile.boat) if next_race else None
    boat_class = fleet.forecast.boat_class
    if chance is not None:
        card.add(
            next_race_heading(say, fleet),
            say("boat.in_class", name=boat_class) if boat_class else "",
            say("boat.next_win", chance=chance),
            say("boat.sailing") if profile.boat in fleet.lineup.sailing else "",
            say("boat.away") if profile.boat in fleet.away else "",
        )
        card.footer = say("fleet.next_footer")
    if profile.outlook:
        over = say("boat.season_over") if fleet.season_is_over else ""
        card.add(over, *_if_all_sail(say, profile.outlook, len(fleet.outlooks)))
        card.footer = card.footer or say("fleet.footer")
    elif chance is None:
        card.add(*_why_no_odds(say, profile))


def _if_all_sail(say: Voice, outlook: Outlook, starters: int) -> list[str]:
    best, worst = outlook.likely_places
    return [
        say("boat.if_all_sail", count=starters),
        say("boat.win", chance=outlook.win.probability, interval=interval(say, outlook.win)),
        say("boat.top_three", chance=outlook.top_three) if starters > 3 else "",
        say("boat.place" if best == worst else "boat.places", best=best, worst=worst),
    ]


def _why_no_odds(say: Voice, profile: Profile) -> list[str]:
    forecast = profile.forecast
    if profile.boat in forecast.waiting:
        return [short_of_finishes(say, forecast, profile.boat), last_season_hint(say, forecast)]
    if profile.boat in profile.fleet.lineup.ashore:
        return [say("boat.ashore")]
    if profile.fleet.season_is_over:
        return [say("boat.season_over")]
    if profile.boat in profile.fleet.away:
        return [say("boat.away")]
    return [too_few(say, profile.fleet), last_season_hint(say, forecast)]


def progress_line(say: Voice, progress: Improvement) -> str:
    if progress.is_noise:
        verdict = say("progress.noise")
    else:
        verdict = say("progress.better" if progress.now > progress.before else "progress.worse")
    before = round(100 * progress.before)
    now = round(100 * progress.now)
    return say(PERIODS[progress.since], before=before, now=now, verdict=verdict)


def _outing(say: Voice, outing: Outing) -> str:
    race = say.race(outing.race)
    if outing.place:
        return say("boat.placed", race=race, place=outing.place, finishers=outing.finishers)
    return say("boat.coded", race=race, code=outing.code)


def _season_chart(say: Voice, profile: Profile, places: list[int]) -> Chart:
    races = tuple(
        (say.show(o.race.date or o.race.label, "day"), o.place, o.finishers)
        for o in profile.outings[-60:]
    )
    titles = charts.Titles(
        profile.boat, say("boat.chart", season=profile.forecast.season_name), say("boat.chart_axis")
    )
    return Chart(
        partial(charts.season, titles, races),
        say("boat.chart_alt", boat=profile.boat, places=places),
    )
