"""A series' table with its title chances, and each race's score behind it."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from bot.present.card import Card, clip, length
from bot.present.series_columns import rank_text
from bot.present.standings_rules import hint_for_admins, how_it_is_ranked, notes, progress, title
from bot.present.voice import Markup, Voice
from bot.race_labels import race_number
from bot.service.series.choosing import Asked
from bot.service.series.standings import Goal, Standings
from bot.service.series.table import PODIUM, Line
from model.forecaster import MIN_FINISHES
from model.series import RaceScore

MAX_LINES = 20  # in one message
MAX_NAME = 48
# In characters, leaving room for what stands above and below the lines.
ROOM_FOR_TABLE = 3000
ROOM_FOR_SCORES = 3800
NO_BREAK = "\N{NO-BREAK SPACE}"
INDENT = "\N{EM SPACE}"  # Discord drops ordinary spaces at the start of a line


class StandingsPage(NamedTuple):
    """As much of a table as one message holds."""

    card: Card
    next_line: int | None  # where the next page starts, if there is one


def table_page(
    say: Voice, asked: Asked, first: int = 0, own_boats: Collection[str] = ()
) -> StandingsPage:
    """The table from line `first` on: all of it in the terminal, and always a member's own boat."""
    standings = asked.standings
    card = Card(title(say, standings), footer=_footer(say, standings))
    card.add(progress(say, standings), verdict(say, standings))
    candidates = standings.lines[first : first + MAX_LINES if say.discord else None]
    shown = _that_fit(
        say, [_table_line(say, standings, line) for line in candidates], ROOM_FOR_TABLE
    )
    rest = standings.lines[first + len(shown) :]
    card.add(*shown, say("more", count=len(rest)) if rest else "")
    if not first:
        card.add(*(_table_line(say, standings, line) for line in rest if line.boat in own_boats))
        card.add(*notes(say, standings), hint_for_admins(say, standings))
    return StandingsPage(card, first + len(shown) if rest else None)


def scores_page(say: Voice, asked: Asked, first: int = 0) -> StandingsPage:
    standings = asked.standings
    card = Card(title(say, standings), footer=say("standings.scores_footer"))
    card.add(progress(say, standings))
    labels = race_labels(say, standings)
    candidates = standings.lines[first : first + MAX_LINES if say.discord else None]
    shown = _that_fit(
        say, [_scores_line(say, standings, line, labels) for line in candidates], ROOM_FOR_SCORES
    )
    for line in shown:
        card.add(line)
    rest = len(standings.lines) - first - len(shown)
    card.add(say("more", count=rest) if rest > 0 else "")
    if not first:
        card.add(how_it_is_ranked(say, standings))
    return StandingsPage(card, first + len(shown) if rest > 0 else None)


def _that_fit(say: Voice, lines: Sequence[str], room: int) -> list[str]:
    kept = list(lines)
    while say.discord and len(kept) > 1 and length("\n\n".join(kept)) > room:
        kept.pop()
    return kept


def _footer(say: Voice, standings: Standings) -> str:
    if standings.table.ranked_on:
        return say("standings.as_ranked", heading=standings.table.ranked_on)
    high = standings.series.record.high_points
    parts = [say("standings.high_wins" if high else "standings.low_wins")]
    if standings.races_left and any(map(standings.chance, standings.lines)):
        parts.append(say("standings.footer"))
    return " ".join(parts)


def verdict(say: Voice, standings: Standings) -> str:
    """Who has won, if any boat has."""
    champions = [_name(say, line) for line in standings.champions]
    if len(champions) > 1:
        return say("standings.shared", boats=champions)
    if champions:
        return say("standings.won" if standings.ended else "standings.has_won", boat=champions[0])
    return ""


def _name(say: Voice, line: Line) -> str:
    """Cut in the middle, as namesakes differ at the end."""
    if not say.discord or length(line.name) <= MAX_NAME:
        return line.name
    return clip(line.name, MAX_NAME - 12) + line.name[-12:]


def _net(standings: Standings, line: Line) -> float | Markup:
    """A sum of points never stands in for a figure of the club's own."""
    table = standings.table
    if table.ranked_on and line.number not in table.with_published_net:
        return Markup("–")
    return float(line.net)


def _table_line(say: Voice, standings: Standings, line: Line) -> str:
    head = say(
        "standings.line", rank=rank_text(line), boat=_name(say, line), net=_net(standings, line)
    )
    remarks = filter(None, (_prospects(say, standings, line), tie_text(say, standings, line)))
    return f"\n{INDENT if say.discord else '   '}".join([head, *remarks])


def _prospects(say: Voice, standings: Standings, line: Line) -> str:
    if not standings.races_left or not standings.has_chances or standings.has_won(line):
        return ""
    chance = standings.chance(line)
    if not chance:
        if not any(map(standings.chance, standings.lines)):
            return ""
        finishes = standings.forecast.finishes[line.boat]
        return say("standings.short", finishes=finishes, needed=MIN_FINISHES)
    best, worst = chance.likely_places
    goal = standings.racing_for(line)
    parts = []
    if goal:
        parts.append(goal_text(say, goal))
    elif standings.cannot_win(line):
        parts.append(say("standings.cannot_win"))
    if goal and goal.place < PODIUM < len(standings.lines):
        parts.append(say("standings.top_three", chance=chance.top_three))
    parts.append(say("standings.places", places=f"{best}–{worst}" if worst > best else best))
    return " · ".join(part.replace(" ", NO_BREAK) if say.discord else part for part in parts)


def goal_text(say: Voice, goal: Goal) -> Markup:
    """As in `title 38%`, or `racing for no. 4: 38%`."""
    if goal.place == 1:
        return say("standings.title", chance=goal.chance)
    return say("standings.racing_for", place=goal.place, chance=goal.chance)


def tie_text(say: Voice, standings: Standings, line: Line) -> str:
    """How the line wins its tie with the next, if it does."""
    tie = line.tie
    if not tie or tie.rule == "unbroken":
        return ""
    if tie.race is not None:
        key = "standings.tie_last" if tie.race == len(line.scores) - 1 else "standings.tie_earlier"
        return say(key, race=race_labels(say, standings)[tie.race])
    if tie.rule == "published":
        return say("standings.tie_published")
    below = next(other for other in standings.lines if other.name == tie.over)
    high = standings.series.record.high_points
    pairs = zip(_counted(line, high), _counted(below, high), strict=False)
    decider = next((ours for ours, theirs in pairs if ours != theirs), None)
    if decider is None:
        return say("standings.tie_more_races")
    return say(
        "standings.tie_best",
        points=float(decider),
        ours=_counted(line, high).count(decider),
        theirs=_counted(below, high).count(decider),
    )


def _counted(line: Line, high_points: bool) -> list[float]:
    """Best first."""
    counted = (s.points for s in line.scores if s.points is not None and not s.discarded)
    return sorted(counted, reverse=high_points)


def race_labels(say: Voice, standings: Standings) -> list[str]:
    """The club's own race numbers if each race has one to itself, or else 1, 2, 3 as sailed."""
    numbers = [race_number(standings.series.label(race)) for race in standings.races]
    if None in numbers or len(set(numbers)) < len(numbers):
        numbers = list(range(1, len(numbers) + 1))
    return [say.plain("standings.race", number=number) for number in numbers]


def _scores_line(say: Voice, standings: Standings, line: Line, labels: Sequence[str]) -> str:
    shows_total = line.net != line.total and not standings.table.ranked_on
    head = say(
        "standings.scores_line" if shows_total else "standings.line",
        rank=rank_text(line),
        boat=_name(say, line),
        net=_net(standings, line),
        total=float(line.total),
    )
    cells = (_cell(say, label, score) for label, score in zip(labels, line.scores, strict=True))
    return f"{head}\n{' · '.join(cells)}"


def _cell(say: Voice, label: str, score: RaceScore) -> str:
    """A discard is in brackets, as on the notice board."""
    shown = "–" if score.points is None else f"{say.show(float(score.points))} {score.code}"
    key = "standings.discarded" if score.discarded else "standings.counted"
    cell = say(key, race=label, score=shown.strip())
    return cell.replace(" ", NO_BREAK) if say.discord else cell


def standings_json(found: Sequence[Asked]) -> list[dict[str, object]]:
    """A row for each line. The shape is promised in docs/reference/json.md."""
    return [_line_json(each.standings, line) for each in found for line in each.standings.lines]


def _line_json(standings: Standings, line: Line) -> dict[str, object]:
    chance = standings.chance(line)
    return {
        "course": standings.series.course.name,
        "season": standings.series.season,
        "series": standings.name,
        "state": standings.state,
        "rank": line.rank,
        "ranked": line.ranked,
        "boat": line.name,
        "net": line.net,
        "total": line.total,
        "title": chance and chance.title,
        "top_three": chance and chance.top_three,
        "likely_places": chance and list(chance.likely_places),
        "has_won": standings.has_won(line),
        "cannot_win": standings.cannot_win(line),
        "tie_break": line.tie and line.tie.rule,
        "scores": [score._asdict() for score in line.scores],
        "races_left": standings.races_left,
        "assumed": standings.assumed,
        "ranked_on": standings.table.ranked_on or None,
    }
