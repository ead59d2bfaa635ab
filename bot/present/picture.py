"""A course's week as one picture, to forward where a message cannot go."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Literal, NamedTuple

from bot.present.card import Card, Chart, ImageType
from bot.present.common import basis, gap
from bot.present.figure import FAINT, GREY, INK, fitted, image_of, new_figure
from bot.present.fleet import next_race_heading
from bot.present.series_columns import points_heading, rank_text, table_heading, title_chance
from bot.present.standings_rules import progress
from bot.present.voice import Voice
from bot.service.context import Context
from bot.service.forecasts.fleet import FleetView, Lineups
from bot.service.forecasts.forecast import last_race_days
from bot.service.forecasts.when import Moment
from bot.service.members.fleet import fleet_as_posted
from bot.service.results.sheet import RaceSheet
from bot.service.series.standings import Standings, running_all

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_RACES = 2
FINISHERS = 3
TABLE_LINES = 6
FAVOURITES = 3
NAVY = "#0B2A45"
GOLD = "#F2B134"
MUTED = "#46525E"

# In inches. The picture is 1,080 pixels wide, and its rows read as 15-point text on a phone.
WIDTH = 5.4
MARGIN = 0.25
BANNER = 0.95
HEADING = 0.56
NOTE = 0.22
ROW = 0.34
FOOT = 0.42
COLUMN = 0.95


class PictureRow(NamedTuple):
    """A boat's line in a block."""

    rank: str
    boat: str
    figures: tuple[str, ...]
    chance: float = 0  # drawn as a bar behind the line


class PictureBlock(NamedTuple):
    """A short table under a heading."""

    heading: str
    rows: Sequence[PictureRow]
    note: str = ""
    columns: tuple[str, ...] = ()  # the figures' headings

    @property
    def height(self) -> float:
        return HEADING + NOTE * (bool(self.note) + bool(self.columns)) + ROW * len(self.rows)


def picture_card(say: Voice, context: Context, moment: Moment, lineups: Lineups) -> Card:
    """The latest result, the main series' table and the next race's favourites."""
    plain = say.plain
    fleet = fleet_as_posted(context, moment, lineups)
    forecast = fleet.forecast
    latest = last_race_days(forecast.races, 1)[:MAX_RACES]
    blocks = [result_block(plain, race) for race in reversed(latest)]
    for standings in running_all(context, moment, lineups)[:1]:
        blocks.append(table_block(plain, standings, TABLE_LINES))
    blocks += _next_race_blocks(plain, fleet)
    day = plain.show(forecast.last_day) if forecast.last_day else forecast.season_name
    subtitle = " · ".join(filter(None, (context.settings.club_name, day)))
    footer = basis(plain, forecast).splitlines()[0]
    alt = ". ".join(f"{block.heading}: {block.rows[0].boat}" for block in blocks)
    card = Card(say.show(forecast.course))
    card.add(say("share.hint"))
    card.chart = Chart(partial(draw_picture, forecast.course, subtitle, blocks, footer), alt)
    return card


def result_block(say: Voice, race: RaceSheet) -> PictureBlock:
    first = list(race.places.items())[:FINISHERS]
    rows = [PictureRow(str(place), boat, (gap(say, race, boat),)) for boat, place in first]
    return PictureBlock(say("share.result", race=say.race(race)), rows)


def table_block(say: Voice, standings: Standings, lines: int) -> PictureBlock:
    titles = [title_chance(say, standings, line) for line in standings.lines[:lines]]
    has_titles = any(each.text for each in titles)
    rows = []
    for line, title in zip(standings.lines, titles, strict=False):
        points = say.show(float(line.net))
        figures = (points, title.text) if has_titles else (points,)
        rows.append(PictureRow(rank_text(line), line.name, figures, title.chance))
    ranked_on = points_heading(say, standings)
    columns = (ranked_on, say("web.title")) if has_titles else (ranked_on,)
    return PictureBlock(table_heading(say, standings), rows, progress(say, standings), columns)


def _next_race_blocks(say: Voice, fleet: FleetView) -> list[PictureBlock]:
    """Once the season is over, the chances in a race that all sail. None while it is too early."""
    if fleet.next_race:
        heading = next_race_heading(say, fleet)
        chances = list(fleet.next_race.chances.items())
    else:
        heading = say("share.if_all_sail")
        chances = [(each.boat, each.win.probability) for each in fleet.outlooks]
    rows = [PictureRow("", boat, (say.show(p, "chance"),), p) for boat, p in chances[:FAVOURITES]]
    return [PictureBlock(heading, rows)] if rows else []


def draw_picture(
    title: str,
    subtitle: str,
    blocks: Sequence[PictureBlock],
    footer: str,
    image_type: ImageType = "png",
) -> bytes:
    height = BANNER + sum(block.height for block in blocks) + (FOOT if footer else 0.1)
    across = WIDTH - 2 * MARGIN
    figure = new_figure(WIDTH, height)
    # The axes' units are inches from the top left corner.
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(height, 0))
    axes.set_axis_off()
    axes.axhspan(0, BANNER, color=NAVY)
    axes.axhspan(BANNER - 0.04, BANNER, color=GOLD)
    _write(axes, (MARGIN, 0.33), title, across, 21, "white", bold=True)
    _write(axes, (MARGIN, 0.68), subtitle, across, 13, "white")
    top = BANNER
    for block in blocks:
        _draw_block(axes, block, top)
        top += block.height
    _write(axes, (MARGIN, height - 0.19), footer, across, 10, MUTED)
    return image_of(figure, image_type)


def _draw_block(axes: "Axes", block: PictureBlock, top: float) -> None:
    right = WIDTH - MARGIN
    _write(axes, (MARGIN, top + 0.36), block.heading, right - MARGIN, 14, NAVY, bold=True)
    top += HEADING
    if block.note:
        _write(axes, (MARGIN, top + 0.07), block.note, right - MARGIN, 11, MUTED)
        top += NOTE
    if block.columns:
        for at, column in enumerate(reversed(block.columns)):
            _write(axes, (right - COLUMN * at, top + 0.07), column, COLUMN, 11, MUTED, side="right")
        top += NOTE
    for row in block.rows:
        middle = top + ROW / 2
        axes.hlines(top, MARGIN, right, GREY, linewidth=0.8)
        axes.barh(middle, (right - MARGIN) * row.chance, ROW, left=MARGIN, color=FAINT)
        _write(axes, (MARGIN + 0.05, middle), row.rank, 0.5, 15, bold=True)
        left = MARGIN + (0.4 if row.rank else 0.05)
        _write(axes, (left, middle), row.boat, right - left - COLUMN * len(row.figures) + 0.1, 15)
        for at, text in enumerate(reversed(row.figures)):
            _write(axes, (right - COLUMN * at, middle), text, 1.2, 14, bold=not at, side="right")
        top += ROW


def _write(
    axes: "Axes",
    at: tuple[float, float],
    words: str,
    room: float,
    size: float,
    colour: str = INK,
    bold: bool = False,
    side: Literal["left", "right"] = "left",
) -> None:
    """Words that are too long for `room` inches are set up to a fifth smaller, and then cut."""
    weight = "bold" if bold else "normal"
    text = axes.text(
        *at,
        fitted(words, 80),
        size=size,
        color=colour,
        weight=weight,
        ha=side,
        va="center_baseline",
    )
    share = room * axes.figure.dpi / max(text.get_window_extent().width, 1)
    if share < 1:
        text.set_fontsize(size * max(share, 0.8))
    if share < 0.8:
        text.set_text(fitted(words, int(len(text.get_text()) * share / 0.8) - 1))
