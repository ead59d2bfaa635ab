"""What only an admin can say about the end of a series: whether it has come, and its discards."""

import datetime as dt
from collections import defaultdict
from collections.abc import Mapping
from typing import Literal, NamedTuple

from bot.names import name_key, short_id
from bot.service.context import Context
from bot.service.endings import watching
from bot.service.programme.catalogue import CourseSeries
from bot.service.programme.stated import chosen_length
from bot.service.results.sheet import RaceSheet
from bot.service.series.rules import length_after
from bot.service.series.standings import Standings
from storage.endings import Watch

Kind = Literal["last_race", "discards"]


class EndQuestion(NamedTuple):
    """One question, for the series of one name that last raced on the same day on any course."""

    id: str  # changes when they race again, so that an old button answers nothing
    kind: Kind
    series: list[Standings]

    @property
    def last_race(self) -> RaceSheet:
        return self.series[0].last_race


async def open_questions(context: Context) -> list[EndQuestion]:
    """Return the questions that no admin has answered yet."""
    return await context.compute(questions_about, context, await watching.watched(context))


def questions_about(context: Context, watches: Mapping[str, Watch]) -> list[EndQuestion]:
    """Return the open questions about these watched series."""
    together: dict[tuple[Kind, str], list[Standings]] = defaultdict(list)
    for standings in watching.recent_series(context):
        watch = watches.get(standings.series.id)
        if watch and (kind := _what_to_ask(context, standings, watch)):
            last = standings.last_race
            name = name_key(standings.series.record.name)
            together[kind, f"{kind} {last.date or last.id} {name}"].append(standings)
    # One club has one rule: the discards are asked for if they decide any course's champion.
    return [
        EndQuestion(short_id(key), kind, series)
        for (kind, key), series in together.items()
        if kind == "last_race" or any(not standings.champions for standings in series)
    ]


def _what_to_ask(context: Context, standings: Standings, watch: Watch) -> Kind | None:
    """Return the kind of question that is open about a series, if any."""
    if standings.ended:
        if watching.may_be_back(context, standings):
            return None
        table = standings.table
        is_settled = table.has_known_discards or table.has_published_ranks
        return "discards" if table.can_have_a_winner and not is_settled else None
    if watch.more_after_race_id == standings.last_race.id:
        return None
    may_be_over = _has_usual_length(standings) or _lacks_only_void_races(standings.series)
    return "last_race" if standings.state == "resting" or may_be_over else None


def _lacks_only_void_races(series: CourseSeries) -> bool:
    """Return whether the series would have the length that an admin set, but for void races.

    A protest may void a race after the finale. Only the club knows if it will be sailed again.
    """
    held = sum(map(series.holds, series.course.all_races))
    return len(series.races) < chosen_length(series) == held


def _has_usual_length(standings: Standings) -> bool:
    """Return whether the series' latest race day brought it to the length that is assumed."""
    races = standings.series.races
    length, source = length_after(standings.series, len(races))
    last_day = races[-1].date
    before_that_day = sum(race.date != last_day for race in races) if last_day else len(races) - 1
    return source in ("last_season", "usual") and before_that_day < (length or 0) <= len(races)


def due_from(context: Context, question: EndQuestion) -> dt.datetime:
    """Return when to send a question. On a race night it waits for the hour of the post.

    By then every course's results are in, and their questions can share one message.
    """
    is_race_night = question.kind == "last_race" and question.last_race.date == context.today
    if is_race_night:
        return dt.datetime.combine(context.today, context.settings.time, context.settings.zone)
    if question.series[0].state == "resting":
        return dt.datetime.combine(context.today, watching.MORNING, context.settings.zone)
    return context.now


def with_sent(watches: Mapping[str, Watch], sent: list[EndQuestion]) -> list[Watch]:
    """Return the watches, each noting which of the open questions `sent` is about its series."""
    ids = {standings.series.id: question.id for question in sent for standings in question.series}
    return [
        watch.model_copy(update={"question_sent": ids.get(series_id, "")})
        for series_id, watch in watches.items()
    ]


def was_sent(question: EndQuestion, watches: Mapping[str, Watch]) -> bool:
    """Return whether an admin has been sent the question, about any of its series."""
    return any(watches[each.series.id].question_sent == question.id for each in question.series)
