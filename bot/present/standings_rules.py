"""How far a series has come, by which rules, and which of them were assumed."""

from bot.present.card import Card
from bot.present.voice import Markup, Voice
from bot.service.series.discards import in_force
from bot.service.series.standings import Standings
from model.forecaster import MIN_FINISHES

MAX_STEPS_NAMED = 8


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


def progress(say: Voice, standings: Standings) -> str:
    sailed = len(standings.races)
    if standings.ended:
        parts = [say("standings.final", races=sailed)]
    elif standings.races_left:
        parts = [say("standings.after_of", sailed=sailed, races=standings.rules.races)]
    else:
        parts = [say("standings.after", races=sailed)]
    if day := standings.races[-1].date:
        parts.append(Markup(say.show(day)))
    if discards := standings.table.discards:
        parts.append(say("standings.discards", count=discards))
    return " · ".join(parts)


def assumptions(say: Voice, standings: Standings) -> list[str]:
    """What the table and the chances rest on that nobody has stated, and how to state it."""
    rules = standings.rules
    notes: list[str] = []
    if not all(line.ranked for line in standings.lines):
        notes.append(say("standings.unranked"))
    elif not standings.table.follows_from_scores:
        notes.append(say("standings.as_published"))
    if "races" in standings.assumed:
        notes.append(_assumed_length(say, standings))
    if "discards" in standings.assumed:
        keys = {
            "last_season": "standings.discards_last_season",
            "published_so_far": "standings.discards_inferred",
            "unknown": "standings.discards_unknown",
        }
        notes.append(say(keys[rules.steps_from], discards=_steps(say, standings)))
    if standings.ended and not standings.champions:
        notes.append(say("standings.hangs_on_discards"))
    if standings.series.record.high_points and not standings.ended:
        notes.append(say("standings.high_points"))
    elif standings.races_left is None:
        notes.append(say("standings.no_length"))
    elif standings.assumed:
        notes.append(say("standings.can_be_set"))
    waiting = standings.races_left and not any(map(standings.chance, standings.lines))
    if standings.has_chances and waiting:
        notes.append(say("standings.too_early", needed=MIN_FINISHES))
    return notes


def _assumed_length(say: Voice, standings: Standings) -> Markup:
    races = standings.rules.races
    if standings.races_left:
        return say("standings.assumed_races", races=races)
    if standings.is_as_long_as_last_season:
        return say("standings.assumed_over", races=races)
    if standings.rules.races_from == "stated":
        return say("standings.outrun", races=races)
    return say("standings.left_behind")


def _steps(say: Voice, standings: Standings, every: bool = False) -> Markup:
    """Those that the series will reach, unless `every`."""
    length = standings.rules.races or len(standings.races)
    steps = [step for step in standings.rules.steps if every or step <= length]
    if not steps:
        return say("series.no_discards")
    if len(steps) > MAX_STEPS_NAMED and not every:
        return say("series.many_steps", count=len(steps), races=steps[-1])
    return say("series.step" if len(steps) == 1 else "series.steps", races=steps)


def rules_card(say: Voice, standings: Standings) -> Card:
    """For an admin who has set a series, or asks how it is set."""
    rules = standings.rules
    sailed = len(standings.races)
    length = say("series.length_unknown", sailed=sailed)
    if rules.races:
        length = say("series.length", races=rules.races, sailed=sailed)
    starters = rules.non_finishers == "starters"
    card = Card(title(say, standings))
    card.add(
        say("series.assumed", rule=length) if rules.races_from == "last_season" else length,
        say(
            "series.discards" if rules.steps_from == "stated" else "series.discards_assumed",
            discards=_steps(say, standings, every=True),
        ),
        say("series.starters" if starters else "series.entries"),
    )
    if rules.published_discards not in (None, in_force(rules.steps, sailed)):
        card.add(say("series.published_differs", count=rules.published_discards, races=sailed))
    return card
