"""Manage2Sail's result JSON for one class."""

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, model_validator
from pydantic.alias_generators import to_pascal

from bot.importers import cells
from bot.importers.entrants import Entrant, Entry, Heat, name_boats
from bot.importers.source import Skipped, Source, SourceRace
from bot.names import tidy
from bot.text import UserError
from model.results import PENALTY_CODES, Result


class _Record(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_pascal, coerce_numbers_to_str=True, allow_inf_nan=False
    )

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, record: object) -> object:
        """The site leaves out what is null; other tools that save the file write it."""
        if not isinstance(record, dict):
            return {} if record is None else record
        tidied = {
            key: tidy(value) if isinstance(value, str) else value for key, value in record.items()
        }
        return {key: value for key, value in tidied.items() if value is not None and value != ""}


class _Result(_Record):
    overall_race_index: int | None = None
    race_id: str = ""
    fleet: str = ""
    points: str = ""
    rank: int = Field(0, ge=0, lt=10**6)
    corrected_time_ms: float = Field(0, ge=0, lt=1e11)
    race_status_code: str = ""


class _Entry(_Record):
    team_name: str = ""
    name: str = ""
    boat_name: str = ""
    sail_number: str = ""
    entry_race_results: list[_Result] = []


class _RaceInfo(_Record):
    race_index: int
    race_id: str = ""
    race_name: str = ""
    start_date: str = ""


class _Scoring(_Record):
    name: str = ""
    result: "_Payload"


class _Payload(_Record):
    regatta_name: str = ""
    is_internal: bool = False
    entry_results: list[_Entry] = []
    race_infos: list[_RaceInfo] = []
    scoring_results: list[_Scoring] = []


_PAYLOADS: TypeAdapter[list[_Payload]] = TypeAdapter(list[_Payload])


def read_manage2sail(text: str, class_name: str = "") -> Source:
    """`class_name` keeps a followed class the same class if the site renames it."""
    try:
        payloads = _PAYLOADS.validate_json(text if text.lstrip().startswith("[") else f"[{text}]")
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"][1:])) or first["msg"]
        raise UserError("file.bad_json", where=where) from None
    if not payloads or not all(payload.regatta_name for payload in payloads):
        raise UserError("file.bad_json", where="RegattaName")
    source = Source([], series=True)
    for payload in payloads:
        name = class_name or payload.regatta_name
        # With IsInternal the top-level scoring is junk, and the real ones are nested.
        scorings = (
            [(s.name, s.result) for s in payload.scoring_results]
            if payload.is_internal
            else [("", payload)]
        )
        for scoring, result in scorings:
            infos = result.race_infos or payload.race_infos
            boat_class = f"{name} {scoring}" if len(scorings) > 1 else name
            source.races += name_boats(_heats(result, infos, boat_class, source.skipped))
    return source


def _heats(
    payload: _Payload, infos: list[_RaceInfo], boat_class: str, skipped: list[Skipped]
) -> list[Heat]:
    by_index = {info.race_index: info for info in infos}
    by_id = {info.race_id: info for info in infos if info.race_id}
    heats: dict[tuple[int, str], Heat] = {}
    for number, entry in enumerate(payload.entry_results, start=1):
        name = entry.team_name or entry.name or entry.boat_name or entry.sail_number
        for scored in entry.entry_race_results:
            index, code = scored.overall_race_index, cells.read_code(scored.race_status_code)
            place = scored.rank if scored.rank and not code else None  # a rank includes penalties
            result = Result("", code, place, scored.corrected_time_ms / 1000 or None, boat_class)
            if not result.finished and (code in PENALTY_CODES or (scored.points and not code)):
                skipped.append(Skipped("points_only", f"{name} R{index}"))
            if not (result.finished or code):
                continue
            if index is None or not name:
                raise UserError("file.bad_json", where=f"EntryResults.{number - 1}")
            if (index, scored.fleet) not in heats:  # gold and silver fleets start separately
                info = (
                    by_id.get(scored.race_id) or by_index.get(index) or _RaceInfo.model_construct()
                )
                label = f"{info.race_name or f'R{index}'} {scored.fleet}".strip()
                source_id = scored.race_id and f"{scored.race_id} {scored.fleet}".strip()
                race = SourceRace(
                    boat_class, label, info.start_date, None, [], source_id, boat_class
                )
                heats[index, scored.fleet] = Heat(race)
            entrant = Entrant(name, entry.sail_number, entry.name, entry.boat_name)
            heats[index, scored.fleet].entries.append(Entry(entrant, result, number))
    unscored = by_index.keys() - {index for index, _ in heats}
    skipped += [
        Skipped("empty_races", by_index[index].race_name or f"R{index}")
        for index in sorted(unscored)
    ]
    return [heats[key] for key in sorted(heats)]
