"""Manage2Sail's result JSON for one class."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, model_validator
from pydantic.alias_generators import to_pascal

from bot.names import MAX_NAME_LENGTH, is_placeholder, tidy
from bot.readers import cells
from bot.readers.dates import full_date, split_time, time_of_day
from bot.readers.entrants import entrant_of, number_twins
from bot.readers.file import File
from bot.readers.places import as_sailed
from bot.readers.source import (
    Fault,
    Skipped,
    Source,
    SourceRace,
    SourceResult,
    SourceSeries,
    note,
)
from bot.text import UserError
from model.records import Entrant, Placing, SeriesRules


class _Record(BaseModel):
    """An object in the site's JSON, whose keys are in PascalCase."""

    model_config = ConfigDict(
        alias_generator=to_pascal, coerce_numbers_to_str=True, allow_inf_nan=False
    )

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, record: object) -> object:
        """Return a JSON object without its null and blank values, so that the defaults apply.

        The site leaves them out itself, but other tools that save the file write them.
        """
        if not isinstance(record, dict):
            return {} if record is None else record
        tidied = {
            key: tidy(value) if isinstance(value, str) else value for key, value in record.items()
        }
        return {key: value for key, value in tidied.items() if value is not None and value != ""}


class _Result(_Record):
    """One entry's result in one race."""

    overall_race_index: int | None = None
    race_id: str = ""
    fleet: str = ""
    points: str = ""
    points_discarded: bool = False
    rank: int = Field(0, ge=0, lt=10**6)
    corrected_time_ms: float = Field(0, ge=0, lt=1e11)
    race_status_code: str = ""
    hdcp: str = ""
    unreadable: str = ""

    @model_validator(mode="wrap")
    @classmethod
    def _spoiling_only_its_race(cls, record: Any, validate: Callable[[Any], Self]) -> Self:
        """Validate one result, and mark it as unreadable instead of raising if a value is bad.

        Only its race is then left out, and not the whole file.
        """
        try:
            return validate(record)
        except ValidationError as error:
            if not isinstance(record, dict):
                raise
            kept = {key: record.get(key) for key in ("OverallRaceIndex", "RaceId", "Fleet")}
            return validate(kept | {"Unreadable": str(error.errors()[0]["input"])[:60]})


class _Skipper(_Record):
    """An entry's helm."""

    first_name: str = ""
    last_name: str = ""


class _Entry(_Record):
    """One boat, with its line in the table and its results."""

    id: str = ""
    team_name: str = ""
    name: str = ""
    boat_name: str = ""
    sail_number: str = ""
    skipper: _Skipper | str = ""
    hdcp: str = ""
    rank: str = ""
    net_points: str = ""
    total_points: str = ""
    entry_race_results: list[_Result] = []


class _RaceInfo(_Record):
    """One race's name and start."""

    race_index: int
    race_id: str = ""
    race_name: str = ""
    start_date: str = ""
    start_time_text: str = ""


class _Scoring(_Record):
    """One of several scorings of a class's races."""

    name: str = ""
    result: "_Payload"


class _Payload(_Record):
    """One class's results."""

    regatta_name: str = ""
    updated_date: str = ""
    is_internal: bool = False
    discards: str = ""
    entry_results: list[_Entry] = []
    race_infos: list[_RaceInfo] = []
    scoring_results: list[_Scoring] = []


_PAYLOADS: TypeAdapter[list[_Payload]] = TypeAdapter(list[_Payload])
_Line = tuple[Entrant, _Entry, _Result]


def identify(file: File) -> bool:
    """Return whether the file is JSON with the keys of Manage2Sail's results."""
    return file.is_json and bool(re.search(r'"(?:RegattaName|EntryResults|RaceInfos)"', file.text))


def extract(file: File) -> Source:
    """Return the series in an uploaded file of Manage2Sail's JSON."""
    return read_manage2sail(file.text)


def read_manage2sail(text: str, class_name: str = "") -> Source:
    """Return a series for each class and scoring in Manage2Sail's JSON, or raise `UserError`.

    `class_name` replaces the name in the JSON, so that a followed class stays the same one when the
    organiser renames it.
    """
    try:
        payloads = _PAYLOADS.validate_json(text if text.lstrip().startswith("[") else f"[{text}]")
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"][1:])) or first["msg"]
        raise UserError("file.bad_manage2sail", where=where) from None
    if not payloads or not all(payload.regatta_name for payload in payloads):
        raise UserError("file.bad_manage2sail", where="RegattaName")
    source = Source([], is_page=True)
    for payload in payloads:
        name = class_name or payload.regatta_name
        scorings = {"": payload}
        if payload.is_internal:  # the top-level scoring is junk, and the real ones are nested
            scorings = {scoring.name: scoring.result for scoring in payload.scoring_results}
        for scoring, result in scorings.items():
            result.race_infos = result.race_infos or payload.race_infos
            result.discards = result.discards or payload.discards
            boat_class = f"{name} {scoring}" if len(scorings) > 1 else name
            source.series.append(_series(result, boat_class, source.skipped))
    updated = (full_date(payload.updated_date) for payload in payloads)
    source.published = max(filter(None, updated), default=None)
    return source


def _series(payload: _Payload, boat_class: str, skipped: list[Skipped]) -> SourceSeries:
    """Return one class's table, races and discards, as a series named `boat_class`."""
    series = SourceSeries([], boat_class, boat_class, boat_class)
    entrants = [_entrant(entry) for entry in payload.entry_results]
    number_twins(entrants)
    by_index: dict[int, list[_Line]] = {info.race_index: [] for info in payload.race_infos}
    for entrant, entry in zip(entrants, payload.entry_results, strict=True):
        if not entrant.shown:
            skipped.append(note("no_boat", boat_class, value=entry.id))
            continue
        rank, net, total = map(_number, (entry.rank, entry.net_points, entry.total_points))
        if rank or net is not None:
            series.table[entrant] = Placing(int(rank) if rank else None, net, total)
        for scored in entry.entry_race_results:
            if scored.overall_race_index is not None:
                by_index.setdefault(scored.overall_race_index, []).append((entrant, entry, scored))
            elif _is_entered(scored):  # a late entrant's padding is empty
                skipped.append(note("no_result", boat_class, entrant.shown))
    for index, lines in sorted(by_index.items()):
        # Gold and silver fleets start separately.
        fleets = sorted({scored.fleet for _, _, scored in lines if _is_entered(scored)})
        for fleet in fleets:
            series.races.append(_race(payload, index, fleet, lines, boat_class, skipped))
            series.race_days.clear()
        if not fleets:
            info = _info(payload, index, "")
            skipped.append(Skipped("empty_races", info.race_name or f"R{index}"))
            if info.start_date:
                series.race_days.append(info.start_date)
    _count_discards(series, payload)
    return series


def _entrant(entry: _Entry) -> Entrant:
    """Return who a Manage2Sail entry is: its boat name, helm, sail number, team name and id."""
    skipper = entry.skipper
    if isinstance(skipper, _Skipper):
        skipper = f"{skipper.first_name} {skipper.last_name}".strip()
    team = next((name for name in (entry.team_name, entry.name) if not is_placeholder(name)), "")
    names = (entry.boat_name, skipper or entry.name, entry.sail_number)
    entrant = entrant_of(*(name[:MAX_NAME_LENGTH] for name in names))
    if team:  # the entry has a name without its placeholders
        entrant = Entrant(*("" if is_placeholder(name) else name for name in entrant))
    team = team or ("" if entrant.shown else entry.team_name)
    return entrant._replace(team=team[:MAX_NAME_LENGTH], publisher_id=entry.id)


def _is_entered(scored: _Result) -> bool:
    """Return whether the scorer has entered anything for this result: a rank, a time or a code."""
    has_code = cells.read_code(scored.race_status_code)
    return bool(scored.rank or scored.corrected_time_ms or has_code or scored.unreadable)


def _number(text: str) -> float | None:
    """Return the number in a text of points or a rank, or None if it has no readable number."""
    with suppress(ValueError):
        return cells.read_mark(text)[0]
    return None


def _info(payload: _Payload, index: int, race_id: str) -> _RaceInfo:
    """Return a race's name and start, found by its id or else its index. Blank if not listed."""
    by_id = (info for info in payload.race_infos if race_id and info.race_id == race_id)
    by_index = (info for info in payload.race_infos if info.race_index == index)
    return next(by_id, None) or next(by_index, None) or _RaceInfo.model_construct(race_index=index)


def _race(
    payload: _Payload,
    index: int,
    fleet: str,
    lines: Sequence[_Line],
    boat_class: str,
    skipped: list[Skipped],
) -> SourceRace:
    """Return one start of a class's race: the race at `index`, for the boats in `fleet`.

    `lines` holds every entry's result in that race, and `fleet` is "" unless the class is split
    into gold and silver. The race is marked incomplete while any of its boats has no result.
    """
    entered = [line for line in lines if line[2].fleet == fleet and _is_entered(line[2])]
    race_id = entered[0][2].race_id
    info = _info(payload, index, race_id)
    race = SourceRace(f"{info.race_name or f'R{index}'} {fleet}".strip(), info.start_date)
    race.start = time_of_day(info.start_time_text) or split_time(info.start_date)[1]
    race.publisher_id = race_id and f"{race_id} {fleet}".strip()
    where = f"{boat_class} {race.title}"
    for entrant, _, scored in lines:
        if scored.fleet in (fleet, "") and not _is_entered(scored):
            race.complete = False
            skipped.append(note("no_result", where, entrant.shown))
    results = {}
    unrated = _unrated(entered)
    for entrant, _, scored in entered:
        if scored.unreadable:
            race.fault = Fault("unreadable", index, entrant.shown, scored.unreadable, race.label)
        code = cells.read_code(scored.race_status_code)
        if entrant in unrated:
            code = cells.NOT_COUNTED
            skipped.append(note("unrated", where, entrant.shown))
        place = None if code else scored.rank or None  # a rank includes any penalty
        seconds = scored.corrected_time_ms / 1000 or None
        discarded = scored.points_discarded or scored.points.startswith("(")
        results[entrant] = SourceResult(
            entrant, code, place, seconds, boat_class, _number(scored.points), discarded
        )
    race.results = as_sailed(list(results.values()))
    if unrated:  # they may have pushed the others down
        places = sorted(result.place for result in race.results if result.place)
        race.results = [
            result._replace(place=places.index(result.place) + 1) if result.place else result
            for result in race.results
        ]
    return race


def _unrated(lines: Sequence[_Line]) -> set[Entrant]:
    """Return the boats in a handicap race that have no rating, and so no corrected time.

    The site gives such a boat a time of zero and ranks her first, but she has not won.
    """
    plain = [line for line in lines if not cells.read_code(line[2].race_status_code)]
    untimed = [line for line in plain if not line[2].corrected_time_ms]
    if len(untimed) == len(plain):
        return set()  # a one-design class
    # Where most boats have ranks of their own and no time, the few times are the strays.
    on_time = len(untimed) * 2 <= len(plain) or all(line[2].rank == 1 for line in untimed)
    return {
        entrant
        for entrant, entry, scored in untimed
        if on_time and (scored.rank == 1 or _number(scored.hdcp or entry.hdcp) == 0)
    }


def _count_discards(series: SourceSeries, payload: _Payload) -> None:
    """Set the series' current number of discards, and its rule for when more come.

    The site lists the races that each bring a discard, as in `6,9,12;`.
    """
    steps = sorted(int(step) for step in re.findall(r"\d{1,4}", payload.discards.split(";")[0]))
    if payload.discards:
        series.rules = SeriesRules(discards_from=tuple(step for step in steps if step))
    marked = [
        sum(scored.points_discarded for scored in entry.entry_race_results)
        for entry in payload.entry_results
    ]
    if any(marked):
        series.discards = max(marked)
    elif payload.discards:
        sailed = {
            scored.overall_race_index
            for entry in payload.entry_results
            for scored in entry.entry_race_results
            if scored.rank
        }
        series.discards = sum(0 < step <= len(sailed) for step in steps)
