"""The message at the end of a series: its champion, the final top three and a look back."""

from bot.present.card import Card, note
from bot.present.common import race_name, shortened
from bot.present.picks import best_pickers
from bot.present.post import scoring_heading
from bot.present.post_chart import podiums_chart
from bot.present.post_series import series_name, some_of, stage, table_row
from bot.present.voice import Markup, Voice
from bot.service.posting.finale_report import FinaleReport
from bot.service.posting.look_back import LEAD_TRACED, LookBack, look_back
from bot.service.series.standings import Standings
from bot.service.series.table import PODIUM


def finale_card(say: Voice, report: FinaleReport) -> Card:
    """Return the finale. Only its first series gets a look back and a chart."""
    if not report.tables:
        return note(say("finale.withdrawn"))
    main = report.tables[0].standings
    courses = list(dict.fromkeys(table.standings.series.course.name for table in report.tables))
    season = main.series.course.course.season_name(main.last_race.season)
    card = Card(say("finale.title", course=some_of(say, courses), season=season))
    for standings, classes in report.tables:
        course = standings.series.course.name
        card.add(scoring_heading(say, course) if courses[1:] else "", *_final_table(say, standings))
        card.add(*(_champion(say, table) for table in classes))
        if standings is main and len(main.races) > 1:
            past = look_back(main)
            card.add(*_look_back(say, main, past))
            card.chart = podiums_chart(say.plain, main, past) if past.podiums else None
    card.add(best_pickers(say, report.pickers, "picks.crowned", season=season))
    return card


def _final_table(say: Voice, standings: Standings) -> list[str]:
    tie = standings.lines[0].tie
    return [
        _champion(say, standings),
        stage(say, standings),
        *(table_row(say, standings, line) for line in standings.lines[:PODIUM]),
        say("finale.tie_break") if tie and tie.rule != "unbroken" else "",
    ]


def _champion(say: Voice, standings: Standings) -> Markup:
    champions = [line.name for line in standings.champions]
    return say(
        "finale.champion_of" if standings.series.record.name else "finale.champion",
        boats=some_of(say, champions),
        count=len(champions),
        series=series_name(say, standings),
    )


def _look_back(say: Voice, standings: Standings, past: LookBack) -> list[str]:
    most = max(past.finishes.values(), default=0)
    keenest = sorted(boat for boat, count in past.finishes.items() if count == most)
    return [
        say("finale.look_back"),
        _how_it_was_won(say, standings, past),
        say("finale.race_winners", winners=len(past.wins), boats=len(past.finishes)),
        # Where half the fleet finished every race, that is no distinction.
        "" if keenest[PODIUM:] else say("finale.keenest", boats=some_of(say, keenest), count=most),
    ]


def _how_it_was_won(say: Voice, standings: Standings, past: LookBack) -> str:
    first, *others = standings.lines
    if others and others[0].rank == first.rank:
        return say("finale.inseparable")
    if past.led_from is None:
        lead = say("finale.led_long", count=LEAD_TRACED)
    elif past.led_from == 1:
        lead = say("finale.led_throughout")
    elif past.led_from == len(standings.races):
        lead = say("finale.led_at_the_last")
    else:
        race = standings.races[past.led_from - 1]
        lead = say("finale.led_from", label=race_name(say, race, standings.series.label(race)))
    wins = past.wins[first.boat]
    key = "finale.champion_won" if wins else "finale.champion_won_none"
    return say(key, boat=shortened(first.name), wins=wins, lead=lead)
