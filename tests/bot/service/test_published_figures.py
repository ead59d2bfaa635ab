import random

import pytest

from bot.service.forecasts import accuracy
from bot.service.forecasts.fleet import fleet_view
from model import forecaster_for
from model.scored_pairs import log_loss
from tests.support import real_data
from tests.support.club import Club

RENAMED = 4  # entries that Manage2Sail and the club's own file call differently


async def assert_expected_fleet(club, seasons, renamed=0):
    """Boats are paired by name, and the `renamed` others by their order of strength."""
    rows = [
        row for row in real_data.rows("club/expected-fleet.csv") if int(row["season"]) in seasons
    ]
    expected = {
        (int(row["season"]), row["course"].casefold(), row["boat"].casefold()): (
            float(row["probability"]),
            int(row["finishes"]),
        )
        for row in rows
    }
    found = {
        (s.season, s.course.casefold(), o.boat.casefold()): (o.win.probability, s.finishes[o.boat])
        for season in seasons
        for s in await club.forecasts(season=season)
        for o in fleet_view(s).outlooks
    }
    ours, theirs = (
        sorted(found.keys() - expected.keys(), key=found.get),
        sorted(expected.keys() - found.keys(), key=expected.get),
    )
    assert len(ours) == renamed
    names = dict(zip(ours, theirs, strict=True))
    for key, value in found.items():
        assert value == pytest.approx(expected[names.get(key, key)], abs=0.002)


async def test_every_pair_and_fleet_chance(real_club):
    rows = real_data.rows("club/expected-pairs.csv")
    assert len(rows) == 407
    for row in rows:
        (found,) = await real_club.odds(row["boat"], row["opponent"], season=int(row["season"]))
        assert found.chance == pytest.approx(
            [float(row[key]) for key in ("probability", "low", "high")], abs=1e-6
        )
        assert (found.wins, found.losses, found.ties) == tuple(
            int(row[key]) for key in ("wins", "losses", "ties")
        )
    await assert_expected_fleet(real_club, [2025, 2026])


async def test_row_order_and_names_change_nothing(real_club, service, data):
    header, *lines = (data / "club/results.csv").read_text("utf-8").splitlines()
    random.Random(1).shuffle(lines)
    other = Club(service, 2)
    await other.load(
        "\n".join([header, *lines]).replace("Christian", "Zeno").replace("Viggo", "Aage")
    )
    for ours, theirs in zip(await real_club.forecasts(), await other.forecasts(), strict=True):
        assert [o.win for o in fleet_view(theirs).outlooks] == [
            pytest.approx(o.win, abs=1e-9) for o in fleet_view(ours).outlooks
        ]


async def load_classes(club, data, **options):
    for course in ("Stor", "Lille"):
        await club.load(
            *sorted(data.glob(f"club/manage2sail/{course.lower()}-*")),
            course=f"{course} Bane",
            **options,
        )


async def test_manage2sail_gives_the_same_odds(real_club, service, data):
    other = Club(service, 2)
    await load_classes(other, data)
    for ours, theirs in zip(await real_club.forecasts(), await other.forecasts(), strict=True):
        assert [o.win for o in fleet_view(theirs).outlooks] == [
            pytest.approx(o.win, abs=1e-9) for o in fleet_view(ours).outlooks
        ]


async def test_manage2sail_on_top_counts_nothing_twice(real_club, data):
    """One of the renamed entries has its old name as its helm, and needs no question."""
    before = await real_club.orders()
    asked = [
        await real_club.asks(path, course=f"{path.stem[:-2]} bane")
        for path in data.glob("club/manage2sail/*")
    ]
    assert sorted(option for options in asked for option in options) == ["boat-is"] * (RENAMED - 1)
    assert await real_club.asks(data / "club/manage2sail/stor-1.json") == ["fleet-is"]
    await load_classes(real_club, data, accept=True)
    assert await real_club.orders() == before
    assert not (
        await real_club.preview(data / "club/results.csv", *data.glob("club/manage2sail/*"))
    ).records


async def test_the_eight_published_scores(real_club):
    context = await real_club.context()
    assert [round(loss, 6) for loss in accuracy.tune(context, 2025).losses.values()] == [
        0.480575,
        0.402726,
        0.381054,
        0.381381,
    ]
    result = accuracy.evaluate(context, [2026], None, forecaster_for())
    names = ("baseline_brier", "baseline_log_loss", "brier", "log_loss")
    scores = [round(result.means[name], 6) for name in names]
    assert scores == [0.147937, 0.459719, 0.139298, 0.421102]
    assert result.advantage == pytest.approx((-0.0002, 0.1005), abs=0.002)
    assert [round(log_loss(result.pairs(baseline)), 6) for baseline in (True, False)] == [
        0.399107,
        0.388095,
    ]
    assert result.verdict(result.advantage) == "unproven"


async def test_every_race_score(real_club):
    found = accuracy.race_scores(
        accuracy.evaluate(await real_club.context(), [2025, 2026], None, forecaster_for())
    )
    for ours, row in zip(found, real_data.rows("club/expected-race-scores.csv"), strict=True):
        assert (ours["course"], ours["date"]) == (row.pop("course"), row.pop("date"))
        assert {key: ours[key] for key in row} == pytest.approx(
            {key: float(value) for key, value in row.items()}, abs=1e-6
        )


async def test_form_on_the_club(real_club):
    result = accuracy.evaluate(await real_club.context(), [2026], None, forecaster_for("form"))
    assert (len(result.races), len(result.pairs())) == (28, 1251)
    assert result.means["log_loss"] <= 0.375
    assert result.advantage[0] > 0


async def test_form_on_dublin(club, data):
    await club.load(data / "dublin/results.csv")
    season, form = [
        accuracy.evaluate(await club.context(), [2023, 2024, 2025], None, forecaster_for(name, 2))
        for name in ("season", "form")
    ]
    assert (len(season.races), round(season.means["log_loss"], 6)) == (380, 0.559529)
    assert form.means["log_loss"] <= 0.97 * 0.559529
    assert all(form.by_course[course] <= loss for course, loss in season.by_course.items())
    assert form.by_course["Cruisers 3 ECHO"] <= 0.705
    assert season.even_courses == ["Cruisers 3 ECHO"]


async def test_lille_bane_is_too_early_after_three_races(real_club):
    (forecast,) = await real_club.forecasts(course="lille", date="2026-05-13")
    assert (len(forecast.qualified), forecast.too_early) == (4, True)


async def test_the_next_winner_on_dublin(club, data):
    await club.load(data / "dublin/results.csv")
    result = accuracy.evaluate(await club.context(), [2023, 2024, 2025], None, forecaster_for())
    races, own, if_all_sail = result.next_race
    assert races > 300
    assert own.brier <= 0.97 * if_all_sail.brier
    assert own.favourite_won == pytest.approx(own.favourite_chance, abs=0.05)
