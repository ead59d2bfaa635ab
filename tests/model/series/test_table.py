"""Appendix A as worked cases. Boats are letters, and a race is its finishers in order."""

import json

import pytest

from model.records import SeriesRules
from model.series import RaceToScore, SeriesSoFar, TieBreak, standings

A, B, C, D, E = range(5)


def table(*races, discards=None, high_points=False, **rules):
    races = [race if isinstance(race, RaceToScore) else RaceToScore(race) for race in races]
    return standings(SeriesSoFar(races, SeriesRules(**rules), discards, high_points))


def nets(rows):
    return [(row.rank, row.boat, row.net) for row in rows]


def written(rows, boat):
    """A boat's scores as a scorer writes them."""
    (row,) = [row for row in rows if row.boat == boat]
    cells = []
    for points, code, discarded in row.scores:
        cell = ("-" if points is None else f"{points:g}") + code
        cells.append(f"({cell})" if discarded else cell)
    return " ".join(cells)


def test_a2_the_earliest_of_equal_worst_scores_is_discarded():
    rows = table([A, B], [B, A], [B, A], discards_from=(3, 6))
    assert written(rows, A) == "1 (2) 2"
    assert nets(rows) == [(1, B, 2), (2, A, 3)]
    assert [row.total for row in rows] == [4, 5]


def test_a2_a_published_number_of_discards_beats_the_thresholds():
    assert written(table([A, B], [B, A], discards=0, discards_from=(2,)), A) == "1 2"
    assert written(table([A, B], [B, A], discards=1), A) == "1 (2)"


@pytest.mark.parametrize("code", ["DNE", "DGM"])
def test_a2_some_disqualifications_cannot_be_discarded(code):
    rows = table([B, A], RaceToScore([B], {A: code}), [A, B], discards=1)
    assert written(rows, A) == f"(2) 3{code} 1"


def test_a2_a_race_with_no_finisher_is_not_scored_and_earns_no_discard():
    rows = table([A, B], RaceToScore([], {A: "DNF"}), [B, A], discards_from=(3,))
    assert written(rows, A) == "1 -DNF 2"


def test_a_race_with_no_finisher_counts_if_the_club_gave_points():
    rows = table([A, B], RaceToScore([], {A: "DNF", B: "DNC"}, {A: 2, B: 5}), discards_from=(2,))
    assert written(rows, B) == "2 (5DNC)"


@pytest.mark.parametrize(("rule", "retired"), [("entries", "5RET"), ("starters", "4RET")])
def test_a5_non_finishers(rule, retired):
    rows = table([A, B, C, D], RaceToScore([A, B], {C: "RET"}), non_finishers=rule)
    assert written(rows, C) == f"3 {retired}"
    assert written(rows, D) == "4 5DNC"


def test_a7_tied_boats_share_their_places():
    assert nets(table([A, (B, C, D), E])) == [(1, A, 1), (2, B, 3), (2, C, 3), (2, D, 3), (5, E, 5)]
    assert table([(A, B)])[0].tie_break == TieBreak("unbroken", over=B)


def test_a8_1_the_better_scores_break_a_tie():
    rows = table([B, A, C], [C, A, B])
    assert [row.net for row in rows] == [4, 4, 4]
    assert [(row.boat, row.tie_break) for row in rows] == [
        (C, TieBreak("last_race", over=B, race=1)),
        (B, TieBreak("best_scores", over=A)),
        (A, None),
    ]


def test_a8_2_goes_back_through_the_races_and_uses_discards():
    rows = table([A, B, C], [B, A, C], [C, B, A], [C, (A, B)], discards=2)
    assert written(rows, A) == "1 2 (3) (2.5)"
    assert written(rows, B) == "(2) 1 2 (2.5)"
    assert (rows[1].boat, rows[1].tie_break) == (B, TieBreak("last_race", over=A, race=2))


def test_a9_duty_scores_the_average_to_a_tenth_with_a_half_rounded_up():
    rows = table([A, B], [A, B], [A, B], [B, A], RaceToScore([B], {A: "OOD"}))
    assert written(rows, A) == "1 1 1 2 1.3OOD"
    assert written(table(RaceToScore([B], {A: "RDG"})), A) == "3RDG"


def test_44_3_a_penalty_moves_nobody_else_and_is_never_worse_than_dnf():
    rows = table(RaceToScore([A, B, C, D, E], {A: "SCP", E: "ZFP"}))
    assert nets(rows) == [(1, B, 2), (2, A, 2.2), (3, C, 3), (4, D, 4), (5, E, 6)]


def test_published_points_stand_and_the_rest_are_worked_out():
    rows = table(RaceToScore([A, B], {C: "DNC"}, {A: 0.75, C: 20}), [C, B, A])
    assert nets(rows) == [(1, A, 3.75), (2, B, 4), (3, C, 21)]


def test_a_blank_cell_scores_nothing_and_takes_no_discard():
    rows = table(RaceToScore([A], points={A: 1, B: None}), [A, B], [B, A], discards=1)
    assert written(rows, B) == "- (2) 1"


def test_float_noise_never_splits_a_tie():
    first = RaceToScore([A, B], points={A: 1.1, B: 1.3})
    second = RaceToScore([B, A], points={A: 2.2, B: 2})
    assert 1.1 + 2.2 > 1.3 + 2
    assert table(first, second)[0].tie_break == TieBreak("best_scores", over=B)


def test_high_points_win_and_the_lowest_are_discarded():
    races = [RaceToScore([A, B], points={A: 100, B: 50}), RaceToScore([B], points={B: 90})]
    rows = table(*races, discards=1, high_points=True)
    assert nets(rows) == [(1, A, 100), (2, B, 90)]
    assert written(rows, A) == "100 (0DNC)"


def test_a_series_with_no_races_has_no_rows():
    assert table() == []


def case_race(case, number):
    """Points are given only for the variants that Appendix A's defaults do not cover."""
    published = {int(row["sailor"]): row["racePoints"][number] for row in case["standings"]}
    order = []
    codes = dict.fromkeys(published, "DNC")
    points = {}
    for finish in sorted(case["races"][number]["finishes"], key=lambda f: f.get("position", 0)):
        boat = int(finish["sailor"])
        codes[boat] = finish.get("code") or finish.get("penaltyCode", "")
        if finish.get("tiedWithPrevious"):
            order[-1] += (boat,)
        elif "code" not in finish:
            order.append((boat,))
        other_redress = finish.get("redressMethod", "all_races") != "all_races"
        if other_redress or {"penaltyOverride", "redressExcludeRaces"} & finish.keys():
            points[boat] = published[boat]
    if case["series"].get("dnfScoring") == "startingAreaInclDnc":
        points |= {boat: published[boat] for boat in codes if codes[boat] == "DNC"}
    return RaceToScore(order, codes, points)


def case_rules(rules):
    thresholds = [threshold["minRaces"] for threshold in rules["discardThresholds"]]
    if every := rules.get("proportionalDiscard"):
        thresholds = range(every["firstAt"], 100, every["everyRaces"])
    return SeriesRules(None, tuple(thresholds), "starters" if "dnfScoring" in rules else "entries")


@pytest.mark.parametrize("number", range(29))
def test_sail_scorings_cases(data, number):
    case = json.loads((data / "scoring/cases.json").read_text("utf-8"))[number]
    races = [case_race(case, race) for race in range(len(case["races"]))]
    rows = {row.boat: row for row in standings(SeriesSoFar(races, case_rules(case["series"])))}
    assert len(rows) == len(case["standings"])
    for expected in case["standings"]:
        row = rows[int(expected["sailor"])]
        assert row.rank == expected["rank"]
        assert (row.net, row.total) == (expected["netPoints"], expected["totalPoints"])
        assert [score.points or 0 for score in row.scores] == expected["racePoints"]
        assert [score.discarded for score in row.scores] == expected["raceDiscards"]


def test_a6_2_redress_moves_no_other_boat():
    rows = table([B, C, A, D], RaceToScore([A, B, C, D], {B: "RDG", C: "RDF"}))
    assert [written(rows, boat) for boat in (B, C, D)] == ["1 1RDG", "2 2RDG", "4 4"]
