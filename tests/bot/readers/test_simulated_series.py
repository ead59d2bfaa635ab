"""Seeded series, written out in many ways, are read back as they were sailed."""

import pickle
import random

import pytest

from bot.readers.points import settled
from bot.text import UserError
from tests.bot.readers.reading import orders, read
from tests.support.samples import grid_page, page_of, sailwave_table

DISCARD_MARKS = ["({})", "[{}]", "{}*", "{} Discard"]


def sailed(dice):
    """Boats, and each race's finishers in order. Faster boats tend to lead."""
    boats = [f"Gull {chr(65 + n)}" for n in range(dice.randint(4, 14))]
    races = []
    for _ in range(dice.randint(2, 8)):
        finishers = dice.sample(boats, dice.randint(max(3, len(boats) - 5), len(boats)))
        races.append(sorted(finishers, key=lambda boat: boats.index(boat) + dice.gauss(0, 4)))
    return boats, races


def scored(dice, boats, races, high, codes=True):
    """A grid's rows, with ranks and net totals, and with one discard if there are four races."""
    mark = dice.choice(DISCARD_MARKS)
    lines = []
    for boat in boats:
        if high:
            points = [len(race) - race.index(boat) if boat in race else 0 for race in races]
        else:
            points = [race.index(boat) + 1 if boat in race else len(boats) + 1 for race in races]
        cells = [
            f"{each} DNC" if codes and boat not in race else str(each)
            for each, race in zip(points, races, strict=True)
        ]
        net = sum(points)
        if len(races) > 3:
            worst = points.index(min(points) if high else max(points))
            cells[worst] = mark.format(cells[worst])
            net -= points[worst]
        lines.append((net, boat, cells))
    lines.sort(reverse=high)
    headings = ["Rank", "Boat", *(f"R{n + 1}" for n in range(len(races))), "Nett"]
    rows = [[rank, boat, *cells, net] for rank, (net, boat, cells) in enumerate(lines, 1)]
    return [",".join(map(str, row)) for row in (headings, *rows)]


@pytest.mark.parametrize("high", [False, True])
@pytest.mark.parametrize("codes", [False, True])
def test_a_ranked_grid_needs_no_question(high, codes):
    for seed in range(100):
        dice = random.Random(seed)
        boats, races = sailed(dice)
        top, *rows = scored(dice, boats, races, high, codes)
        dice.shuffle(rows)
        source = read(dice.choice(["\n".join([top, *rows]), grid_page("Cup", [top, *rows])]))
        assert orders(source) == [" ".join(race) for race in races], seed
        assert source.series[0].high_points == high, seed
        assert source.series[0].discards == (len(races) > 3), seed
        assert not source.points_unsettled, seed


@pytest.mark.parametrize("high", [False, True])
def test_points_in_a_long_table_are_right_or_asked_about(high):
    for seed in range(100):
        dice = random.Random(seed)
        _, races = sailed(dice)
        rows = [
            f"R{number},{boat},{len(race) - at if high else at + 1}"
            for number, race in enumerate(races)
            for at, boat in dice.choice([list(enumerate(race)), sorted(enumerate(race), key=str)])
        ]
        source = read("\n".join(["Race,Boat,Points", *rows]))
        assert orders(settled(source, high)) == [" ".join(race) for race in races], seed


def sailwave(dice, boats, races):
    """A summary, and tables of finishers for some of the races."""
    columns = f"rank boat {'race ' * len(races)}nett"
    tables = [sailwave_table("summary", "Overall", columns, scored(dice, boats, races, False))]
    tabled = [dice.random() < 0.7 for _ in races]
    for number, race in enumerate(races):
        rows = [f"{at},{boat},0:{30 + at}:00,{at}" for at, boat in enumerate(race, 1)]
        if tabled[number]:
            rows.insert(0, "Rank,Boat,Corrected,Points")
            tables.append(
                sailwave_table("race", f"R{number + 1}", "rank boat corrected points", rows)
            )
    return page_of(*tables), tabled


def test_a_summary_and_any_of_its_race_tables_are_one_series():
    for seed in range(100):
        dice = random.Random(seed)
        boats, races = sailed(dice)
        page, tabled = sailwave(dice, boats, races)
        source = read(page)
        assert orders(source) == [" ".join(race) for race in races], seed
        assert pickle.loads(pickle.dumps(source)) == source
        for race, has_table in zip(source.series[0].races, tabled, strict=True):
            assert len(race.results) == len(boats), seed
            assert any(result.seconds for result in race.results) == has_table, seed


def test_one_odd_cell_spoils_at_most_its_race_and_is_listed():
    for seed in range(200):
        dice = random.Random(seed)
        boats, races = sailed(dice)
        rows = [row.split(",") for row in scored(dice, boats, races, high=False)]
        race = dice.randrange(len(races))
        row = dice.choice(rows[1:])
        row[2 + race] = dice.choice(["#REF!", "1..2", "3 4", "12:30", "1/2/3"])
        source = read("\n".join(map(",".join, rows)))
        assert orders(source) == [" ".join(r) for at, r in enumerate(races) if at != race], seed
        assert source.skipped == [("unreadable", f"R{race + 1}: {row[1]} “{row[2 + race]}”")], seed


def test_any_damage_gives_a_source_or_a_refusal():
    junk = ["", "<", ">", "<td>", "</tr>", "<tr>", "</table>", ",", "\n", "0", "-", "(", "²", "R1"]
    outcomes = set()
    for seed in range(600):
        dice = random.Random(seed)
        boats, races = sailed(dice)
        rows = scored(dice, boats[:], races, high=False)
        text = dice.choice([sailwave(dice, boats, races)[0], "\n".join(rows), grid_page("X", rows)])
        for _ in range(dice.randint(1, 12)):
            at = dice.randrange(len(text) + 1)
            text = text[:at] + dice.choice(junk) + text[at + dice.choice([0, 1, 4, 30]) :]
        try:
            source = read(text.encode())
        except UserError:
            outcomes.add("refused")
            continue
        outcomes.add("read")
        for race in (race for series in source.series for race in series.races):
            entrants = [result.entrant for result in race.results]
            assert len(set(entrants)) == len(entrants) > 0, seed
            assert all(entrant.shown for entrant in entrants), seed
    assert outcomes == {"read", "refused"}
