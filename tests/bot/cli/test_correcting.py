import csv
from pathlib import Path

from tests.support.club import weeks
from tests.support.pages import listed


def load(run, text, *options, fails=False):
    Path("results.csv").write_text(text)
    return run("import", "results.csv", "--yes", *options, fails=fails)


def exported(run, *columns):
    rows = csv.DictReader(run("export").splitlines())
    return [":".join(filter(None, (row[column] for column in columns))) for row in rows]


def test_each_kind_of_edit_can_be_undone_and_redone(run):
    load(run, weeks("Auk Brant Coot Dunlin"))
    exports = [run("export")]
    for edit, expected in [
        ("Auk --code DSQ", "Brant:1 Coot:2 Dunlin:3 Auk:DSQ"),
        ("Dunlin --place 1", "Dunlin:1 Brant:2 Coot:3 Auk:DSQ"),
        ("Brant --remove", "Dunlin:1 Coot:2 Auk:DSQ"),
        ("Eider --new --place 2", "Dunlin:1 Eider:2 Coot:3 Auk:DSQ"),
        ("--date 2026-05-07 --label Cup", "Dunlin:1 Eider:2 Coot:3 Auk:DSQ"),
    ]:
        run("results", "edit", "R1", *edit.split())
        assert exported(run, "boat", "place", "status") == expected.split()
        exports.append(run("export"))
    assert set(exported(run, "date", "race")) == {"2026-05-07:Cup"}
    for earlier in reversed(exports[:-1]):
        run("results", "undo")
        assert run("export") == earlier
    for later in exports[1:]:
        run("results", "redo")
        assert run("export") == later
    assert "nothing to bring back" in run("results", "redo", fails=True)


def test_a_new_time_moves_the_boat(run):
    load(run, "course,date,boat,corrected\nBay,2026-05-06,Auk,40:00\nBay,2026-05-06,Brant,41:00")
    run("results", "edit", "2026-05-06", "Auk", "--time", "0:42:30")
    assert exported(run, "boat", "corrected_seconds") == ["Brant:2460", "Auk:2550"]


def test_an_upload_that_disagrees_with_an_edit_stops(run):
    load(run, weeks("Auk Brant"))
    run("results", "edit", "R1", "Auk", "--code", "DSQ")
    assert "--edits keep" in load(run, weeks("Auk Brant"), fails=True)
    load(run, weeks("Auk Brant"), "--edits", "keep")
    assert exported(run, "boat", "status") == ["Brant", "Auk:DSQ"]
    load(run, weeks("Auk Brant"), "--edits", "replace")
    assert exported(run, "boat", "status") == ["Auk", "Brant"]


def test_an_earlier_change_is_undone_by_its_number(run):
    load(run, weeks("Auk Brant"))
    load(run, weeks("Coot Dunlin", course="Sound"))
    run("results", "edit", "R1", "Coot", "--course", "Sound", "--code", "DNF")
    assert "This removes 1 race" in run("results", "undo", 2)
    assert "This brings back 1 race" in run("results", "redo")
    run("results", "undo", 1)
    assert set(exported(run, "course")) == {"Sound"}


def test_boats_are_listed_and_split(run):
    load(run, listed("Auk,Ann,1 / Brant,Bo,2", "Auk,Cy,1 / Brant,Bo,2"))
    listing = run("boats", "list", "--course", "Bay")
    assert "2 boats" in listing
    assert "Auk · Ann, Cy, 1" in listing
    run("boats", "split", "Auk", "Cy")
    assert len(set(exported(run, "boat"))) == 3
    run("results", "undo")
    assert run("boats", "list") == listing


def test_courses_are_set_renamed_and_merged(run):
    load(run, listed("Auk,Ann,1 / Brant,Bo,2"))
    load(run, listed("", "Coot,Cy,3 / Dunlin,Di,4", course="Sound"))
    run("courses", "rename", "Bay", "Harbour")
    run("courses", "merge", "Sound", "Harbour")
    run("courses", "set", "--rate", "helms", "--season-start", 7)
    assert exported(run, "season", "course", "boat") == [
        f"2025/26:Harbour:{helm}" for helm in ("Ann", "Bo", "Cy", "Di")
    ]
