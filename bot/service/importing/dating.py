"""Each race's date and season, asking wherever the file leaves room for two readings."""

import datetime as dt
from collections import Counter
from collections.abc import Sequence

from bot.importers import dates
from bot.importers.dates import Day
from bot.languages import DateOrder
from bot.service.importing.draft import Choice, Draft, OpenQuestionError, Question, plain_choices
from bot.service.importing.flat import Source, SourceRace
from bot.text import Text, UserError

NO_DATE = "none"
FIRST_SEASON = 1900


def given_season(draft: Draft, today: dt.date) -> int | None:
    written = draft.answer("season")
    if written and not (written.isdecimal() and FIRST_SEASON <= int(written) <= today.year):
        raise UserError("import.bad_season", value=written[:20], year=today.year)
    return int(written) if written else None


def given_date(draft: Draft, today: dt.date) -> dt.date | None:
    written = draft.answer("date")
    if not written:
        return None
    season = given_season(draft, today)
    date = dates.typed_date(written, season or today.year, _given_order(draft))
    if date > today:
        raise UserError("date.future", date=date)
    if season and season != date.year:
        raise UserError("date.outside_season", date=date, season=season)
    return date


def _given_order(draft: Draft) -> DateOrder | None:
    return next((order for order in dates.ORDERS if order == draft.answer("date-order")), None)


def date_races(
    source: Source, races: Sequence[SourceRace], draft: Draft, today: dt.date
) -> list[tuple[dt.date | None, int]]:
    """Each race's date and season. A dated race's season is always its year."""
    order = _order(races, draft)
    days = [_day(race, order, draft, today) for race in races]
    years = Counter(day.year for day in days if day and day.year)
    given = given_date(draft, today)
    file_season = given_season(draft, today)
    if years and not file_season and (source.series or len(years) == 1):
        file_season = max(years, key=lambda year: (years[year], year == source.heading_year))
    file_season = file_season or (given and given.year) or (None if years else source.heading_year)
    last_month: dict[str, int] = {}
    dated, rolled = [], set()
    for race, day in zip(races, days, strict=True):
        season = race.season or file_season or (day and day.year)
        if not season:
            choices = plain_choices([str(today.year - back) for back in range(5)])
            raise OpenQuestionError(
                Question("season", "", Text("ask.season"), choices, free_text=True)
            )
        if day and source.series:  # a winter series runs on into the next year
            if last_month.get(race.fleet, 0) - day.month > 8:
                rolled.add(race.fleet)
            last_month[race.fleet] = day.month
        date = day and _date(race, day.year or season + (race.fleet in rolled), day)
        if date and date.year != season:
            date = _stray(race, date, season, draft)
        if (date and date > today) or (not date and season > today.year):
            raise UserError("import.future", where=_where(race), value=race.date or str(season))
        dated.append((date, date.year if date else season))
    return dated


def _where(race: SourceRace) -> Text:
    return (
        Text("where.row", row=race.row)
        if race.row
        else Text("plain", value=f"{race.fleet} {race.label}".strip() or race.date)
    )


def _order(races: Sequence[SourceRace], draft: Draft) -> DateOrder:
    if given := _given_order(draft):
        return given
    open_races = [
        race
        for race in races
        if dates.readings(race.date) and not draft.answer("date-is", race.date)
    ]
    orders = dates.possible_orders(race.date for race in open_races)
    if not orders:
        odd = [
            next(race for race in open_races if order not in dates.readings(race.date))
            for order in ("dmy", "mdy")
        ]
        raise UserError(
            "import.mixed_dates", where=_where(odd[0]), value=odd[0].date, other=odd[1].date
        )
    if len(orders) > 1:
        race = next(
            r for r in open_races if len({dates.readings(r.date)[order] for order in orders}) > 1
        )
        choices = [Choice(order, Text(f"choice.{order}")) for order in orders]
        raise OpenQuestionError(
            Question(
                "date-order",
                "",
                Text("ask.date_order", where=_where(race), value=race.date),
                choices,
            )
        )
    return orders[0]


def _day(race: SourceRace, order: DateOrder, draft: Draft, today: dt.date) -> Day | None:
    corrected = race.date and draft.answer("date-is", race.date)
    if not race.date or corrected == NO_DATE:
        return None
    if corrected:
        return Day(
            *dates.typed_date(corrected, given_season(draft, today) or today.year).timetuple()[:3]
        )
    if day := dates.readings(race.date).get(order):
        return day
    text = Text("ask.date", where=_where(race), value=race.date[:60])
    raise OpenQuestionError(
        Question(
            "date-is", race.date, text, [Choice(NO_DATE, Text("choice.no_date"))], free_text=True
        )
    )


def _date(race: SourceRace, year: int, day: Day | dt.date) -> dt.date:
    try:
        return dt.date(year, day.month, day.day)
    except ValueError:
        raise UserError(
            "import.no_such_day", where=_where(race), value=race.date, year=year
        ) from None


def _stray(race: SourceRace, date: dt.date, season: int, draft: Draft) -> dt.date:
    answer = draft.answer("stray-dates")
    if answer == "fix":
        return _date(race, season, date)
    if answer == "keep" or draft.answer("date-is", race.date):
        return date
    choices = [
        Choice("fix", Text("choice.fix_year", season=season)),
        Choice("keep", Text("choice.keep_year", season=date.year)),
    ]
    text = Text("ask.stray_date", where=_where(race), date=date, season=season)
    raise OpenQuestionError(Question("stray-dates", "", text, choices))
