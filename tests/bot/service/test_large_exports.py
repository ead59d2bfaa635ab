"""Whatever a club can export can be imported again. The limits are made small here."""

import pytest

from bot.cli import files
from bot.readers.source import MAX_FILE_BYTES
from bot.service.admin import export
from tests.support.club import Club, refused, weeks


async def grown(club):
    for course, orders in {"Bay": ["A B C", "C A B"], "Sound": ["X Y Z", "Y Z X"]}.items():
        for year in (2025, 2026):
            await club.load(weeks(*orders * 3, start=f"{year}-05-06", course=course))


@pytest.mark.parametrize(
    ("limit", "value", "names"),
    [
        ("MAX_EXPORT_ROWS", 72, ["results.csv"]),
        ("MAX_EXPORT_ROWS", 71, ["results-1.csv", "results-2.csv"]),
        ("MAX_EXPORT_ROWS", 9, [f"results-{n}.csv" for n in range(1, 9)]),
        ("MAX_FILE_BYTES", 1000, ["results.csv.gz"]),
        ("MAX_UNPACKED_BYTES", 1000, [f"results-{n}.csv" for n in range(1, 5)]),
    ],
)
async def test_the_parts_of_an_export_make_the_same_club(club, monkeypatch, limit, value, names):
    await grown(club)
    monkeypatch.setattr(export, limit, value)
    parts = export.export_files(await club.context(), None, None)
    assert list(parts) == names
    other = Club(club.service, 1)
    for part in parts.values():
        await other.load(part)
    assert await other.export() == await club.export()


async def test_the_terminal_takes_an_export_of_any_size_and_no_other_file(club, tmp_path):
    await grown(club)
    padding = (" " * 10_000 + "\n") * (MAX_FILE_BYTES // 10_000)
    headings, _, rows = (await club.export()).partition("\n")
    path = tmp_path / "results.csv"
    other = Club(club.service, 1)

    path.write_text(weeks("A B C") + "\n" + padding)
    with refused("larger than the limit"):
        await other.load(files.read_results(path))
    path.write_text(f"{headings}\n{padding}{rows}")
    await other.load(files.read_results(path))
    assert await other.export() == await club.export()
