"""Print the plan for every real results file and set of files, so that two versions can be diffed.

    python tests/tools/record_plans.py DATA > after.txt
    PYTHONPATH=OTHER_CHECKOUT python tests/tools/record_plans.py DATA > before.txt
    diff before.txt after.txt

Each file is uploaded into an empty club, with each answer to each question. It is then loaded
again, fetched, corrected and undone. Each set of files is loaded in order, in reverse, all at once
and by fetching. Nothing is stored, and each file is read only once.

Further arguments keep to the files whose path contains one of them. Long values are printed as
digests, unless `--full` is given. The script imports nothing from `tests`, so that it can run
against any checkout.
"""

import argparse
import copy
import dataclasses
import datetime as dt
import hashlib
import os
import re
import sys
from collections import defaultdict
from pathlib import Path

from bot.service.context import Context
from bot.service.importing import uploads
from bot.service.importing.planning import plan_import
from bot.service.results.boats import Boat
from bot.service.results.club import ClubResults
from bot.service.results.sheet import RaceSheet
from bot.text import Text, UserError
from bot.workers import reading
from bot.workers.child import Outcome
from model.records import Actor, Correction
from storage.clubs import Club, Settings
from storage.decisions import RaceEdit
from storage.ledger import Ledger

NOW = dt.datetime(2026, 12, 2, 20, tzinfo=dt.UTC)  # a Wednesday evening
ADMIN = Actor("admin", "discord")
SITE = Actor("example.org", "site")
EMPTY = ClubResults(Ledger())
SUFFIXES = {".csv", ".htm", ".html", ".json", ".pdf", ".blw"}
NOT_RESULTS = ("expected-", "rugby/", "nascar/", "scoring/")
# A race's position moves with any record before it. The races that wait for a question show in
# what a fetch holds back.
NOT_RECORDED = ("position", "race_ids")
TYPED_ANSWERS = {"course": "Bay", "season": "2025"}
MOST_ANSWERS = 12  # for one load. A question that keeps coming back ends there
LARGE = 2000  # results in a file. Past it, only the first choice of each question is tried


def plain(value):
    """Return the value as nested lists. Fields at their default are left out, so that adding a
    field changes no recording."""
    match value:
        case str() | int() | float() | None:
            return value
        case Text():
            return [value.key, plain(value.values)]
        case RaceSheet():
            names = [value._boat_names.get(line.entry_id) for line in value.race.results]
            return [value.title, value.series, names, plain(value.race)]
        case Boat():
            return [value.name, value.entry_ids]
        case dict():
            return [[plain(key), plain(item)] for key, item in value.items()]
        case set() | frozenset():
            return sorted(map(plain, value), key=repr)
        case tuple() if hasattr(value, "_fields"):
            defaults = value._field_defaults
            fields = zip(value._fields, value, strict=True)
            return {name: plain(item) for name, item in fields if item != defaults.get(name, ...)}
        case list() | tuple():
            return [plain(item) for item in value]
    if dataclasses.is_dataclass(value):
        return [type(value).__name__, *map(list, fields_set(value))]
    return str(value)


def fields_set(record):
    for field in dataclasses.fields(record):
        item = getattr(record, field.name)
        has_factory = field.default_factory is not dataclasses.MISSING
        if field.name not in NOT_RECORDED and item != (
            field.default_factory() if has_factory else field.default
        ):
            yield field.name, plain(item)


def context_of(club):
    return Context(None, Club(0, None, 0, Settings()), club, NOW, ADMIN, None, None)


def saved(club, records):
    return context_of(club).after(records) if records else club


def undone(before, after):
    """Return the club as it would be if all that was saved since `before` were undone."""
    new = {k: each for k, each in after.ledger.standing.items() if k not in before.ledger.standing}
    return ClubResults(Ledger(before.ledger.standing, new, after.ledger.last_number), 0, before)


def edited(club):
    """Return the club with the winner of its latest race disqualified."""
    race = list(club.races.values())[-1]
    winner = min(race.results, key=lambda line: (not line.finished, line.place or 0))
    return saved(club, [RaceEdit(race.id, (Correction(winner.entry_id, "DSQ"),))])


def answers_to(question):
    typed = [TYPED_ANSWERS[question.option]] if question.option in TYPED_ANSWERS else []
    return list(dict.fromkeys([*(choice.value for choice in question.choices[:3]), *typed]))


def answered(draft, questions, value=None):
    """Return a copy of the draft with this answer, or with each question's first."""
    draft = dataclasses.replace(draft, answers=copy.deepcopy(draft.answers))
    for question in questions:
        draft.answers.give(question.option, value or answers_to(question)[0], question.subject)
    return draft


class Recorder:
    def __init__(self, full):
        self.full = full
        self.loads = 0

    def show(self, step, part, value):
        text = repr(value)
        if len(text) > 160 and not self.full:
            text = f"{text[:120]}... {hashlib.sha256(text.encode()).hexdigest()[:12]}"
        print(f"{step} | {part}: {text}")

    def plan(self, step, club, draft):
        """Print and return the plan, or None if the draft is refused."""
        self.loads += 1
        try:
            plan = plan_import(club, draft, context_of(club).stamp)
        except UserError as error:
            self.show(step, "refused", plain(error.text))
            return None
        for part, value in fields_set(plan):
            if part == "questions":
                for question in value:
                    self.show(step, "question", question[1:])
            elif part == "records":
                habits = [record for record in value if record[0] == "FileHabits"]
                self.show(step, "records", [record for record in value if record not in habits])
                for habit in habits:
                    self.show(step, "habit", habit[1:])
            else:
                self.show(step, f"{part} ({len(value) if isinstance(value, list) else 1})", value)
        return plan

    def load(self, step, club, draft, each_answer=False):
        """Return the club once the draft is saved, with the first answer to each question."""
        tried = set()
        for _ in range(MOST_ANSWERS):
            plan = self.plan(step, club, draft)
            if not plan:
                return club
            for question in plan.questions if each_answer else []:
                if question.option not in tried:
                    tried.add(question.option)
                    for value in answers_to(question)[question.blocking :]:
                        other = f"{step} {question.option}={value}"
                        self.load(other, club, answered(draft, [question], value))
            blocking = [question for question in plan.questions if question.blocking]
            if not blocking:
                return saved(club, plan.records)
            if not all(map(answers_to, blocking)):
                return club
            step += f" {blocking[0].option}={answers_to(blocking[0])[0]}"
            draft = answered(draft, blocking)
        return club

    def upload(self, step, club, paths, each_answer=False, site=None):
        files = [(path.name, path.read_bytes()) for path in paths]
        try:
            draft = uploads.read_files(context_of(club), files)
        except UserError as error:
            self.show(step, "unread", plain(error.text))
            return club
        draft.site = site
        races = (race for source in draft.sources for s in source.series for race in s.races)
        is_small = sum(len(race.results) for race in races) < LARGE
        return self.load(step, club, draft, each_answer and is_small)

    def fetch(self, step, club, path):
        return self.upload(step, club, [path], site=SITE)

    def paste(self, step, club):
        """Type in the latest race again, with its first two boats swapped."""
        sheet = next(iter(club.all_courses.values())).all_races[-1]
        names = list(sheet.places)
        try:
            text = "\n".join([*names[1::-1], *names[2:]])
            draft = uploads.read_typed(context_of(club), text, sheet.label)
        except UserError as error:
            self.show(step, "unread", plain(error.text))
            return
        draft.answers.date = sheet.date
        self.load(step, club, draft, each_answer=True)

    def alone(self, name, path, is_in_a_season):
        club = self.upload(f"{name} upload", EMPTY, [path], each_answer=True)
        fetched = self.fetch(f"{name} fetch", EMPTY, path)
        if not club.races or is_in_a_season or len(club.races) > 200:
            return
        self.upload(f"{name} upload again", club, [path])
        self.fetch(f"{name} fetch after upload", club, path)
        self.upload(f"{name} upload after edit", edited(club), [path], each_answer=True)
        self.paste(f"{name} paste", club)
        self.fetch(f"{name} fetch after undo", undone(EMPTY, fetched), path)

    def together(self, name, paths):
        """A long season is not loaded in reverse, to save time."""
        uploaded = fetched = backwards = EMPTY
        is_short = len(paths) <= 4
        for path in paths:
            uploaded = self.upload(f"{name} then {path.name}", uploaded, [path], is_short)
            fetched = self.fetch(f"{name} fetch {path.name}", fetched, path)
        for path in reversed(paths) if is_short else []:
            backwards = self.upload(f"{name} back to {path.name}", backwards, [path], True)
        self.fetch(f"{name} fetch {paths[0].name} again", uploaded, paths[0])
        self.upload(f"{name} at once", EMPTY, paths, is_short)


def sets_of(paths, folder):
    """Return the files that belong together, by a name for each set."""
    sets = defaultdict(list)
    for path in paths:
        name = path.relative_to(folder).as_posix()
        if name.startswith(("seasons/", "howth/")):
            sets[name.partition("_")[0]].append(path)
        elif name.startswith("club/"):
            sets["club"].append(path)
        elif numbered := re.match(r".*?(?=-\d\b|-overall|week\d|-irc|-echo)", name):
            sets[numbered[0]].append(path)
    return {name: files for name, files in sets.items() if len(files) > 1}


def read_here_and_once():
    """Have files read in this process, and each of them only once."""
    outcomes = {}

    def run(work, caps):
        key = work.args[0], repr(work.args[1:]), repr(work.keywords)
        if key not in outcomes:
            try:
                outcomes[key] = Outcome("answered", work())
            except UserError as error:
                outcomes[key] = Outcome("refused", error.text)
        return outcomes[key]

    reading.run_in_process = run


def main():
    if os.environ.get("PYTHONHASHSEED") != "0":  # or sets of names come in another order each run
        os.execve(sys.executable, sys.orig_argv, {**os.environ, "PYTHONHASHSEED": "0"})
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("only", nargs="*")
    parser.add_argument("--full", action="store_true")
    options = parser.parse_args()
    names = {
        path: path.relative_to(options.data).as_posix()
        for path in sorted(options.data.rglob("*"))
        if path.suffix in SUFFIXES
    }
    paths = [
        path
        for path, name in names.items()
        if not any(part in name for part in NOT_RESULTS)
        if not options.only or any(part in name for part in options.only)
    ]
    read_here_and_once()
    recorder = Recorder(options.full)
    for path in paths:
        recorder.alone(names[path], path, names[path].startswith(("seasons/", "howth/")))
    for name, files in sets_of(paths, options.data).items():
        recorder.together(name, files)
    print(f"{recorder.loads} plans, made by {Path(uploads.__file__).parents[3]}", file=sys.stderr)


if __name__ == "__main__":
    main()
