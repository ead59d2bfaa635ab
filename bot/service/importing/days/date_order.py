"""Whether a file's dates put the day, the month or the year first: is 6/5 in May or in June?

1. The admin's answer for this upload.
2. The order that the club's earlier files had, if they all had one and it fits this file.
3. The only order that fits the file: one with 25/5 puts the day first.
4. On a page that says when it was published, the order by which it has just raced.

Otherwise it is a question.
"""

import datetime as dt
from collections.abc import Sequence

from bot.languages import DateOrder
from bot.names import name_key
from bot.readers.dates import ORDERS, possible_orders, readings
from bot.readers.source import Source, SourceRace
from bot.service.importing.days.dating import corrected_dates, where
from bot.service.importing.draft import Draft
from bot.service.importing.proposal import Proposal
from bot.service.importing.questions import Answers, Choice, OpenQuestionError, Question
from bot.service.results.club import ClubResults
from bot.text import Text, UserError
from storage.decisions import FileHabits

JUST_SAILED = dt.timedelta(days=7)  # a page is usually published within a week of its last race


def orders_used(club: ClubResults) -> list[DateOrder]:
    """Return the orders that the club's files have shown, or that its admins have answered."""
    habits = {habit.date_order for habit in club.ledger.of_kind(FileHabits)}
    return [order for order in ORDERS if order in habits]


def settle_date_order(proposal: Proposal, source: Source, draft: Draft) -> DateOrder:
    """Return the order of the file's dates, or ask for it.

    An order that the admin gives or the file shows joins the proposal, for the club's later files.
    """
    club = proposal.results()
    answers = draft.answers
    corrected = corrected_dates(club.habits, answers)
    races = [
        race
        for series in source.series
        for race in series.races
        if readings(race.date) and name_key(race.date) not in corrected
    ]
    used_before = orders_used(club)

    def remembered(order: DateOrder) -> DateOrder:
        """Return the order, and add it to the club's habits if it is new and a date shows it."""
        if order not in used_before and _tells_the_order(races, order):
            proposal.state(FileHabits(date_order=order))
        return order

    if answers.date_order:
        # In a fetch, that answer may be following's own inference, which holds for its link alone.
        return answers.date_order if draft.is_unattended else remembered(answers.date_order)
    orders = _orders_that_fit(races, source, answers)
    if len(used_before) == 1 and _fits_until_now(races, used_before[0], source, answers):
        return used_before[0]
    if len(orders) == 1:
        return remembered(orders[0])
    if source.published:
        first, last = (
            d.timetuple()[:3] for d in (source.published - JUST_SAILED, source.published)
        )
        just_sailed = [o for o in orders if first <= _last_race(races, o, source, answers) <= last]
        orders = just_sailed or orders
        if len(orders) == 1:
            return orders[0]
    race = next(r for r in races if len({readings(r.date)[order] for order in orders}) > 1)
    text = Text("ask.date_order", where=where(race), value=race.date)
    choices = [Choice(order, Text(f"choice.{order}")) for order in orders]
    raise OpenQuestionError(Question("date-order", text, choices))


def _orders_that_fit(
    races: Sequence[SourceRace], source: Source, answers: Answers
) -> list[DateOrder]:
    """Return the orders in which all the races' dates can be read. Refuse a file that has none.

    No race is later than its page. On a page of 7 May, 6/5 is 6 May, as 5 June is yet to come.
    """
    orders = possible_orders(race.date for race in races)
    if not orders:
        not_dmy = next(race for race in races if "dmy" not in readings(race.date))
        not_mdy = next(race for race in races if "mdy" not in readings(race.date))
        raise UserError(
            "import.mixed_dates", where=where(not_dmy), value=not_dmy.date, other=not_mdy.date
        )
    if len(orders) > 1 and source.published:
        return [o for o in orders if _fits_until_now(races, o, source, answers)] or orders
    return orders


def _fits_until_now(
    races: Sequence[SourceRace], order: DateOrder, source: Source, answers: Answers
) -> bool:
    """Return whether each date can be read in this order, and none is after the page or today."""
    if not all(order in readings(race.date) for race in races):
        return False
    latest = (source.published or answers.today).timetuple()[:3]
    return _last_race(races, order, source, answers) <= latest


def _last_race(
    races: Sequence[SourceRace], order: DateOrder, source: Source, answers: Answers
) -> tuple[int, ...]:
    """Return the year, month and day of the latest race, if the dates are read in this order."""
    season = answers.season or source.heading_season
    year = season.year if season else (source.published or answers.today).year
    days = (readings(race.date)[order] for race in races)
    return max(((day.year or year, day.month, day.day) for day in days), default=())


def _tells_the_order(races: Sequence[SourceRace], order: DateOrder) -> bool:
    """Return whether any date shows this order. `13 May`, `2026-05-13` and `5/5` show none."""
    rival: DateOrder = "mdy" if order == "dmy" else "dmy"
    found = (readings(race.date) for race in races)
    return any(order in days and days[order] != days.get(rival) for days in found)
