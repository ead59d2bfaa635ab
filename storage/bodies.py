"""Records as JSON text, and back. A body is stored once, however many changes state it."""

import hashlib
import json
from dataclasses import replace
from functools import cache, lru_cache
from sys import intern
from typing import Any, get_args

from pydantic import TypeAdapter

from model.records import Result, Score
from storage.ledger import Record
from storage.records import Listing

_KINDS = {kind.__name__: kind for kind in get_args(Record)}
_shared_score = lru_cache(maxsize=4096)(Score)  # there is one for each result, and most are alike


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def body_of(record: Record) -> str:
    """One line of JSON: the record's kind, and those of its fields that are not defaults."""
    kind: type = type(record)
    fields = _adapter(kind).dump_json(record, exclude_defaults=True).decode()
    return f'["{kind.__name__}",{fields}]'


def digest_of(body: str) -> str:
    return hashlib.sha256(body.encode()).hexdigest()[:20]


def record_in(body: str) -> Record:
    name, fields = json.loads(body)
    if name == "Listing":
        return _listing(fields)
    record: Record = _adapter(_KINDS[name]).validate_python(fields)
    return record


def _listing(fields: dict[str, Any]) -> Listing:
    """Its lines bypass pydantic, which would double the time that a large club takes to load."""
    results = [Result(intern(entry_id), *rest) for entry_id, *rest in fields["results"]]
    scores = [_shared_score(*score) for score in fields.pop("scores", ())]
    heading: Listing = _adapter(Listing).validate_python(fields | {"results": ()})
    return replace(heading, results=tuple(results), scores=tuple(scores))
