"""How far a series has come, by which rules, and which of them were assumed."""

from bot.present.card import Card
from bot.present.common import race_name
from bot.present.voice import Markup, Voice
from bot.service.series.discards import in_force
from bot.service.series.standings import Standings
from model.forecaster import MIN_FINISHES

MAX_STEPS_NAMED = 8
_ASSUMED_DISCARDS = {
    "last_season": "assumed.discards_last_season",
    "earlier_series": "assumed.discards_earlier_series",
    "published_so_far": "assumed.discards_published_so_far",
}


def title(say: Voice, standings: Standings) -> Markup:
    series = standings.series
    course = series.course
    season = course.course.season_name(series.season)
    parts = [series.name]
    if course.name.casefold() not in series.name.casefold():
        parts.append(course.name)
    if season not in series.name:
        parts.append(season)
    return Markup(" · ".join(map(say.show, parts)))


def progress(say: Voice, standings: Standings, in_brief: bool = False) -> str:
    """Return how far a series has come, as in `After 5 of 8 races · 3 Jun 2026 · 1 discard`.

    `in_brief` leaves out the date, and a length that is only assumed.
    """
    parts = [_stage(say, standings, in_brief)]
    day = standings.races[-1].date
    if standings.state == "resting":
        parts.append(_no_race_since(say, standings))
    elif day and not in_brief:
        parts.append(Markup(say.show(day)))
    if standings.table.ranked_on:
        parts.append(say("standings.ranked_on", heading=standings.table.ranked_on))
    elif standings.before_discards:
        parts.append(say("standings.before_discards"))
    elif discards := standings.table.discards:
        parts.append(say("standings.discards", count=discards))
    return " · ".join(parts)


def _no_race_since(say: Voice, standings: Standings) -> Markup:
    day = standings.last_race.sailed_by
    return say("programme.resting", date=day) if day else say("programme.resting_undated")


def awaited_line(say: Voice, standings: Standings) -> str:
    """Say which races a combined table leaves out while a class's results are awaited, if any."""
    races, classes = standings.awaited
    if not races:
        return ""
    labels = [race_name(say, race, standings.series.label(race)) for race in races]
    return say(
        "programme.awaited",
        races=labels,
        count=len(races),
        classes=classes,
        classes_count=len(classes),
    )


def _stage(say: Voice, standings: Standings, in_brief: bool) -> Markup:
    sailed = len(standings.races)
    races = standings.rules.races or 0
    if standings.ended:
        return say("standings.final", races=sailed)
    if not standings.races_left or races <= sailed:
        return say("standings.after", races=sailed)
    if standings.rules.races_from == "stated":
        return say("standings.after_of", sailed=sailed, races=races)
    if in_brief:
        return say("standings.after", races=sailed)
    return say("standings.after_of_about", sailed=sailed, races=races)


def assumed_line(say: Voice, standings: Standings) -> str:
    """One line on what the table and the chances rest on that nobody has stated, if anything."""
    has_open_chances = bool(standings.races_left) and standings.has_chances
    parts = []
    if "races" in standings.assumed and has_open_chances:
        parts.append(_assumed_length(say, standings))
    if "discards" in standings.assumed and standings.can_be_simulated:
        if standings.rules.steps_from != "unknown":
            key = _ASSUMED_DISCARDS[standings.rules.steps_from]
            parts.append(say(key, discards=_steps(say, standings)))
        elif has_open_chances:
            parts.append(say("assumed.discards_unknown"))
    return say("assumed.line", rules=Markup("; ".join(parts))) if parts else ""


def _assumed_length(say: Voice, standings: Standings) -> Markup:
    races = standings.rules.races or 0
    if races <= len(standings.races):
        return say("assumed.more_races")
    if standings.rules.races_from == "last_season":
        return say("assumed.races_last_season", races=races)
    return say("assumed.races_usual", races=races)


def notes(say: Voice, standings: Standings) -> list[str]:
    """What stands under a table: how to read it, what was assumed, and why anything is missing."""
    found = (
        awaited_line(say, standings),
        how_it_is_ranked(say, standings),
        assumed_line(say, standings),
        _what_is_missing(say, standings),
    )
    return [note for note in found if note]


def hint_for_admins(say: Voice, standings: Standings) -> str:
    """The command that states the rules, if the table or the chances wait for one."""
    is_unstated = standings.assumed or standings.races_left is None or standings.state == "resting"
    return say("standings.can_be_set") if is_unstated and standings.can_be_simulated else ""


def how_it_is_ranked(say: Voice, standings: Standings) -> str:
    if standings.table.is_only_a_sum:
        return say("standings.only_a_sum", heading=standings.series.record.ranked_on)
    ranked = [line.ranked for line in standings.lines]
    if not any(ranked):
        return say("standings.nobody_ranked")
    if not all(ranked):
        return say("standings.unranked")
    if not standings.table.follows_from_scores and not standings.table.ranked_on:
        return say("standings.as_published")
    return ""


def _what_is_missing(say: Voice, standings: Standings) -> str:
    """Why there is no champion, or no title chance."""
    if standings.ended:
        is_open = standings.has_chances and not standings.champions
        return say("standings.hangs_on_discards") if is_open else ""
    if standings.state == "resting":
        return say("programme.resting_note")
    if not standings.can_be_simulated:
        return say("standings.not_by_lowest_sum")
    if not standings.has_chances:
        return say("standings.no_length")
    if not any(map(standings.chance, standings.lines)):
        return say("standings.too_early", needed=MIN_FINISHES)
    return ""


def _steps(say: Voice, standings: Standings, every: bool = False) -> Markup:
    """The discards that the series is likely to reach or, with `every`, all that are set."""
    length = len(standings.races) + (standings.races_left or 0)
    steps = [step for step in standings.rules.steps if every or step <= length]
    steps = steps or list(standings.rules.steps[:1])
    if not steps:
        return say("series.no_discards")
    if len(steps) > MAX_STEPS_NAMED and not every:
        return say("series.many_steps", count=len(steps), races=steps[-1])
    return say("series.step" if len(steps) == 1 else "series.steps", races=steps)


def rules_card(say: Voice, standings: Standings) -> Card:
    """A series' rules, for an admin who has set them or asks how they are set."""
    rules = standings.rules
    sailed = len(standings.races)
    card = Card(title(say, standings))
    card.add(
        _length_rule(say, standings),
        _discards_rule(say, standings),
        say("series.starters" if rules.non_finishers == "starters" else "series.entries"),
    )
    if rules.published_discards not in (None, in_force(rules.steps, sailed)):
        card.add(say("series.published_differs", count=rules.published_discards, races=sailed))
    return card


def _length_rule(say: Voice, standings: Standings) -> Markup:
    rules = standings.rules
    sailed = len(standings.races)
    if rules.races_from == "stated":
        return say("series.length", races=rules.races, sailed=sailed)
    if rules.races_from == "outrun":
        return say("series.length_outrun", races=rules.races, sailed=sailed)
    return say("series.length_unknown", sailed=sailed)


def _discards_rule(say: Voice, standings: Standings) -> Markup:
    steps_from = standings.rules.steps_from
    if steps_from == "unknown":
        return say("series.discards_unknown")
    if steps_from == "stated":
        return say("series.discards", discards=_steps(say, standings, every=True))
    return say("series.discards_assumed", discards=_steps(say, standings))
