import datetime as dt
import json

from bot.readers.listings import read_class
from model.records import Entrant, Placing
from tests.bot.readers.reading import listed, orders, races
from tests.support.samples import class_payload


def payload():
    times = {"A": 3000, "B": 3100, "C": 3200}
    return class_payload("Big", {"2026-05-06": times, "2026-05-13": times, "2026-05-20": {}})


def read(file):
    return read_class(json.dumps(file).encode(), "")


def result(file, boat, race):
    return file["EntryResults"][boat]["EntryRaceResults"][race]


def test_a_race_is_incomplete_until_every_entry_has_a_result():
    file = payload()
    file["EntryResults"].append({"TeamName": "Late", "EntryRaceResults": [{}, {}]})
    assert [race.complete for race in races(read(file))] == [True, True]
    file["EntryResults"][2]["EntryRaceResults"][2] = {"OverallRaceIndex": 2, "Points": ""}
    source = read(file)
    assert [race.complete for race in races(source)] == [True, False]
    assert listed(source, "no_result") == ["Big R2 2026-05-13: C"]


def test_an_unrated_boat_does_not_win():
    file = payload()
    result(file, 2, 1).update(Rank=1, CorrectedTimeMs=0, Hdcp=0.0)
    result(file, 0, 1).update(Rank=2)
    result(file, 1, 1).update(Rank=3)
    source = read(file)
    assert [(r.place, r.seconds) for r in races(source)[0].results] == [
        (1, 3000),
        (2, 3100),
        (None, None),
    ]
    assert races(source)[0].complete
    assert listed(source, "unrated") == ["Big R1 2026-05-06: C"]
    one_design = class_payload("ILCA 6", {"2026-05-06": {"A": 1, "B": 2}}, timed=False)
    assert orders(read(one_design)) == ["A B"]


def test_one_bad_value_spoils_only_its_race():
    file = payload()
    result(file, 1, 1).update(CorrectedTimeMs=-5)
    source = read(file)
    assert [race.label for race in races(source)] == ["R2"]
    assert listed(source, "unreadable") == ["Big R1 2026-05-06: B “-5”"]


def test_the_series_and_its_entries():
    file = payload() | {"Discards": "2,5;", "UpdatedDate": "2026-05-13T21:11:21.269+0200"}
    file["RaceInfos"][-1]["StartTimeText"] = "18:30:00"
    skipper = {"FirstName": "Ann", "LastName": "Oar"}
    file["EntryResults"][0].update(Id="x1", BoatName="Auk", SailNumber="DEN 1", Skipper=skipper)
    file["EntryResults"][0].update(Rank=1, NetPoints="1,5", TotalPoints=4.5)
    result(file, 0, 2).update(Points="3.0", PointsDiscarded=True)
    source = read(file)
    (series,) = source.series
    assert series.table == {Entrant("Auk", "Ann Oar", "DEN 1", "A", "x1"): Placing(1, 1.5, 4.5)}
    assert (series.discards, series.rules.discards_from) == (1, (2, 5))
    firsts = [race.results[0] for race in series.races]
    assert [(result.points, result.discarded) for result in firsts] == [(1, False), (3, True)]
    assert [race.start for race in series.races] == [dt.time(18, 30), None]
    assert series.race_days == ["2026-05-20T00:00:00"]
    assert source.published == dt.date(2026, 5, 13)
