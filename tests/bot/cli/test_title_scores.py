"""`evaluate` scores title chances."""

from pathlib import Path

from tests.support.club import weeks


def test_evaluate_scores_title_chances_against_both_baselines(run):
    Path("bay.csv").write_text(weeks("A B C", "B A C", "A B C", "B A C", "B C A"), "utf-8")
    run("import", "bay.csv", "--yes")
    assert run("evaluate", "--json")["titles"] is None  # with no length, it had no chances
    run("series", "set", "--races", 5, "--discards", "none")
    titles = run("evaluate", "--json")["titles"]
    # B won. It was a point behind A after three races, and level and ahead after four.
    assert (titles["forecasts"], titles["leader_brier"]) == (2, 1)
    assert 0.5 < titles["gap_brier"] < 0.7
    assert "the gap in points" in run("evaluate")
