import asyncio
import logging
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
import typer

from bot import cli
from bot.chat import serve
from bot.chat.commands import COMMANDS
from bot.service.following.web import Web
from tests.support.club import weeks
from tests.support.pages import series_page
from tests.support.samples import class_payload
from tests.support.sites import EVENT, PAGE, stand_in

DOCS = Path(__file__).parents[2] / "docs"


def is_png(name):
    return Path(name).read_bytes().startswith(b"\x89PNG")


def test_fleet_and_race(run):
    Path("bay.csv").write_text(weeks(*["Al Bo Cy Di"] * 3, *["Cy Bo Di Al:DNC"] * 4))
    run("import", "bay.csv", "--yes")
    rows = {row["boat"]: row for row in run("fleet", "--json")}
    assert [(boat, row["probability"]) for boat, row in rows.items() if row["away"]] == [
        ("Al", None)
    ]
    assert sum(row["probability"] or 0 for row in rows.values()) == pytest.approx(1)
    named = run("fleet", "--boat", "al", "--boat", "Di", "--json")
    assert [row["boat"] for row in named if row["probability"]] == ["Al", "Di"]
    first, *_, last = run("race", "--json")
    of_the_race = {"course": "Bay", "date": "2026-06-17", "race": "R7", "corrected_seconds": None}
    assert first == of_the_race | {"place": 1, "boat": "Cy", "status": ""}
    assert last == of_the_race | {"place": None, "boat": "Al", "status": "DNC"}
    assert "1. Al" in run("race", "6", "May")
    assert "▲▼ since 10 Jun" in run("fleet", "--weekly")


def test_demo(run):
    printed = run("demo", "--chart", "post.png")
    assert "Casper Gannet vs Christian Osprey" in printed
    assert "Tonight's top three" in printed
    assert is_png("post.png")
    assert not Path("club.db").exists()


def test_the_clubs_own_file(run, data):
    run("import", data / "club/results.csv", "--yes")
    havoern, lomvie = run("odds", "Casper", "Christian", "--json")
    assert (havoern["opponent"], havoern["probability"]) == (
        "Christian HAVØRN",
        pytest.approx(0.02704312, abs=1e-8),
    )
    assert (lomvie["opponent"], lomvie["wins"], lomvie["losses"]) == ("Christian LOMVIE", 10, 0)
    assert len(run("odds", "Christian", "LOMVIE", "--json")) == 14
    (unrated,) = run("odds", "Casper", "Hejre", "--json")
    assert (unrated["probability"], unrated["low"], unrated["high"]) == (None, None, None)
    fleet = {row["boat"]: row for row in run("fleet", "--course", "stor", "--json")}
    assert fleet["Christian HAVØRN"]["probability"] == pytest.approx(0.8314, abs=0.002)
    assert (fleet["Søren Hejre"]["probability"], fleet["Søren Hejre"]["top_three"]) == (None, None)
    assert run("tune", "--season", 2025, "--json")["chosen"] == 2
    scores = run("evaluate", "--season", 2026, "--csv", "races.csv", "--chart", "c.png", "--json")
    assert (scores["races"], round(scores["log_loss"], 6), round(scores["baseline_brier"], 6)) == (
        28,
        0.421102,
        0.147937,
    )
    assert len(Path("races.csv").read_text().splitlines()) == len(scores["per_race"]) + 1 == 29
    assert is_png("c.png")


def test_import_asks_first_and_never_guesses(run):
    assert "--yes" in run("import", "sim.csv", fails=True, typed="n\n")
    assert "no results" in run("fleet", fails=True)
    assert "Saved" in run("import", "sim.csv", typed="y\n")
    Path("open.csv").write_text("Course,Date,Boat,Place\nLong Course,06/05/2026,Kasper Gannet,1")
    assert "--date-order dmy" in run("import", "open.csv", "--yes", fails=True)
    assert "boats merge" in run("import", "open.csv", "--yes", "--date-order", "dmy")
    assert "one boat" in run("boats", "merge", "Kasper", "Casper")
    assert "No such file" in run("import", "missing.csv", fails=True)


def test_admin_jobs(run, monkeypatch):
    run("import", "sim.csv", "--yes")
    before = run("export")
    run(
        "results",
        "paste",
        "--course",
        "long",
        "--date",
        "2025-07-09",
        "--label",
        "R11",
        "--yes",
        typed="Casper\nIda",
    )
    run("boats", "rename", "Ida", "Ida Tern")
    run("boats", "nickname", "Ida", "Boss")
    assert "Ida Tern: no. 2" in run("results", "show", "R11")
    run("results", "void", "R11")
    assert "R11 · void" in run("results", "show")
    run("backup", "saved.db")
    for _ in range(4):
        run("results", "undo")
    assert run("export") == before
    run("restore", "saved.db")
    assert "Nearest rival" in run("boat", "Boss", "--chart", "boat.png")
    by_default = run("odds", "Casper", "Boss")
    assert "Every Friday" in run("setup", "--weekday", "fredag", "--model", "form")
    assert by_default != run("odds", "Casper", "Boss", "--chart", "trend.png")
    assert "The form model forecast 14 races" in run("accuracy")
    monkeypatch.setenv("FLEETODDS_LANGUAGE", "da")
    assert "Top tre " in run("fleet", "--weekly", "--chart", "post.png")
    assert all(map(is_png, ["boat.png", "trend.png", "post.png", "post-2.png"]))


@pytest.mark.parametrize("module", cli.MODULES)
def test_each_module_is_listed_with_its_commands(module):
    commands = cli.MODULES[module]
    assert list(typer.main.get_command(cli.app_for(commands[0])).commands) == commands


def test_odds_loads_only_what_it_uses(run):
    run("import", "sim.csv", "--yes")
    command = [sys.executable, "-X", "importtime", "-c", "from bot.cli import main; main()"]
    done = subprocess.run([*command, "odds", "Casper", "Christian"], capture_output=True, text=True)
    assert "%" in done.stdout
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "numpy" in loaded
    unused = {"aiohttp", "bot.readers", "discord", "matplotlib", "pandas", "rich", "scipy.sparse"}
    assert not loaded & unused


def test_clubs(run):
    run("import", "sim.csv", "--yes")
    run("setup", "--server", 7, "--channel", 70)
    assert "--server" in run("fleet", fails=True)
    assert "no club for 8" in run("fleet", "--server", 8, fails=True)
    run("clubs", "attach", 7)
    assert run("clubs").startswith("7: 20 races")
    assert "Posts in 70" in run("setup")
    Path("other.csv").write_text(weeks("A B"))
    run("import", "other.csv", "--yes", "--server", "local")
    assert "already has results" in run("clubs", "attach", 7, fails=True)
    run("clubs", "delete", 7, "--yes")
    assert run("clubs").startswith("local: 1 race ·")


async def test_follow(run, monkeypatch, clock):
    async def follow(*arguments, **options):
        return await asyncio.to_thread(run, "results", "follow", *arguments, **options)

    async with stand_in(clock) as site:
        monkeypatch.setattr("bot.cli.follow.Web", partial(Web, site.origin))
        site.classes = {
            name: class_payload(name, {"2026-05-06": {f"Boat {n}": n}})
            for n, name in enumerate(["Bay 1", "Bay 2", "SW>=90"], 1)
        }
        site.pages[PAGE] = series_page("June 2026", {"R1 - 03/06/2026": {"Auk": 30, "Tern": 31}})
        assert "1. Boat 1\n2. Boat 2" in await follow(EVENT, "--load", "--yes")
        assert "SW>=90 → Fast" in await follow(EVENT, "--class", "SW>=90=Fast", "--yes")
        assert "June 2026 → Pond" in await follow(PAGE, "--course", "Pond", "--yes")
        assert "--date-order" in await follow("--course", "Pond", "--load", "--yes", fails=True)
        assert "1. Auk" in await follow("--course", "Pond", "--load", "--date-order", "dmy", "-y")
        left = await follow(EVENT, "--stop")
        assert "Sailwave" in left
        assert "Manage2Sail" not in left
        assert "Not following" in await follow("--stop")


def test_serve_and_health_without_a_bot(run):
    assert "DISCORD_TOKEN=... fleetodds serve" in run("serve", fails=True)
    assert "No bot" in run("health", fails=True)
    Path("club.db").write_text("not a database " * 100)
    assert "fleetodds restore" in run("fleet", fails=True)


def test_the_token_is_kept_out_of_logs(monkeypatch, capsys):
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logging.root, "level", logging.root.level)
    serve.start_logging("s3cret")
    logging.getLogger("any").error("with %s", "s3cret", exc_info=ValueError("Bot s3cret"))
    logged = capsys.readouterr().err
    assert logged.count("[token]") == 2
    assert "s3cret" not in logged


def test_rank_against_world_rugby(run, data):
    matches, official = data / "rugby/matches.csv", data / "rugby/official-2016-04.csv"
    found = run("rank", matches, "--plain", "--official", official, "--chart", "wins.png", "--json")
    assert [round(found[f"rmse_{name}"], 3) for name in ("top_20", "top_10", "4_10", "4_20")] == [
        2.049,
        2.074,
        2.478,
        2.223,
    ]
    assert found["ranking"][0]["team"] == "New Zealand"
    assert found["left_out"]
    assert is_png("wins.png")


def test_rank_from_winners_and_losers(run):
    games = ["13.1.2020;A;B", "14.1.2020;b;C", "15.1.2020;C;A", "16.1.2020;A;C", "17.1.2020;D;A"]
    Path("m.csv").write_text("Match racing\n\nDato;Vinder;Taber\n" + "\n".join(games))
    Path("start.csv").write_text("team,points\nC,90")
    assert run("rank", "m.csv", "--plain", "--json")["left_out"] == ["D"]
    assert (
        run("rank", "m.csv", "--exchange", "--start", "start.csv", "--json")["ranking"][0]["team"]
        == "C"
    )
    found = run(
        "rank",
        "m.csv",
        "--date",
        "2020-01-15",
        "--fixture",
        "a",
        "c",
        "--score-from",
        "2020-01-14",
        "--json",
    )
    assert [side["team"] for side in found["ranking"]] == ["A", "B", "C"]
    assert sum(found["fixture"][outcome] for outcome in ("win", "draw", "loss")) == pytest.approx(1)
    assert found["walk_forward"]["matches"] == 1
    Path("m.csv").write_text("home,away,home_score,away_score\nA,B,1,x")
    assert "Row 2" in run("rank", "m.csv", fails=True)


def test_every_discord_command_and_option_is_in_the_manual():
    manual = (DOCS / "reference/commands.md").read_text("utf-8")
    for command in (each for top in COMMANDS for each in getattr(top, "commands", [top])):
        options = "".join(
            f" {p.name}" if p.required else f" [{p.name}]" for p in command.parameters
        )
        assert f"`/{command.qualified_name}{options}`" in manual


def test_every_terminal_command_and_option_is_in_the_manual():
    manual = "".join(page.read_text("utf-8") for page in DOCS.glob("reference/*.md"))

    def check(command, path):
        assert re.search(rf"{path}\b", manual), path
        for option in (p.opts[0] for p in command.params if p.opts[0].startswith("--")):
            assert re.search(rf"{option}(?![\w-])", manual), f"{path} {option}"
        for name, child in getattr(command, "commands", {}).items():
            check(child, f"{path} {name}")

    check(typer.main.get_command(cli.app_for()), "fleetodds")


def test_standings_and_series(run):
    run("import", "sim.csv", "--yes")
    assert "`fleetodds series set`" in run("standings", "--date", "2025-07-02")
    assert "Long Course" in run("series", "set", "--races", "12", fails=True)
    run("series", "set", "--course", "Long", "--races", "12", "--discards", "6,9,12")
    run("series", "rename", "Long Course", "The Jug")
    lines = run(
        "standings", "--date", "2025-07-02", "--model", "form", "--json", "--chart", "race.png"
    )
    assert list(lines[0])[:4] == ["course", "season", "series", "state"]
    assert {(line["series"], line["title"] is None) for line in lines} == {
        ("The Jug", False),
        ("Short Course", True),
    }
    assert is_png("race.png")
    assert "R10" in run("standings", "--series", "jug", "--scores")
    assert "No series" in run("series", "merge", "jug", "Short Course", fails=True)
