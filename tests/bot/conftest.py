import io
import json
import sys
from pathlib import Path

import pytest

from bot import cli
from bot.service.demo_club import simulated_results


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """Standard output; with `fails`, standard error."""
    monkeypatch.chdir(tmp_path)
    Path("sim.csv").write_bytes(simulated_results())

    def run(*arguments, fails=False, typed=""):
        monkeypatch.setattr(sys, "argv", ["fleetodds", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
        with pytest.raises(SystemExit) as stop:
            cli.main()
        printed = capsys.readouterr()
        assert bool(stop.value.code) == fails, printed.err
        return (
            printed.err
            if fails
            else json.loads(printed.out)
            if "--json" in arguments
            else printed.out
        )

    return run
