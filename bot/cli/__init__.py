"""The terminal commands. Only the module of the command that was typed is imported."""

import gc
import io
import sys
from importlib import import_module

import typer

from bot.cli.progress import ProgressLine
from bot.cli.terminal import show_error, voice
from bot.text import Text, UserError
from storage.errors import StorageError

# Each module in this folder has an `app`, with these commands.
MODULES = {
    "demo": ["demo"],
    "operating": ["serve", "backup", "restore", "health"],
    "clubs": ["clubs"],
    "importing": ["import", "export"],
    "odds": ["odds"],
    "forecasts": ["fleet", "boat"],
    "standings": ["standings"],
    "race": ["race"],
    "picks": ["picks"],
    "scoring": ["accuracy", "evaluate", "tune"],
    "results": ["results"],
    "boats": ["boats"],
    "courses": ["courses"],
    "series": ["series"],
    "setup": ["setup"],
    "site": ["site"],
    "rank": ["rank"],
}


def app_for(command: str = "") -> typer.Typer:
    """The app with this command. With none, or an unknown one, it has all, for help."""
    app = typer.Typer(
        help="Honest odds for a sailing club's fleet. FLEETODDS_DB names the database.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,  # those would print local variables, the token among them
    )
    needed = [module for module, commands in MODULES.items() if command in commands]
    for module in needed or MODULES:
        app.add_typer(import_module(f"bot.cli.{module}").app)
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # an export must not depend on the code page
    gc.set_threshold(50_000)  # modules and results are many objects, and hardly any is garbage
    app = app_for(*sys.argv[1:2])
    gc.freeze()  # or each full collection would walk every imported module
    ProgressLine(sys.stderr, voice).start()
    try:
        app()
    except UserError as error:
        show_error(error.text)
    except StorageError as error:
        show_error(Text(f"storage.{error.fault}", path=str(error.path)))
    except OSError as error:
        path = str(error.filename or "fleetodds")
        show_error(Text("error.file", path=path, reason=error.strerror or ""))
    finally:
        gc.freeze()  # or the exit would walk all the results, which can take a quarter of a second
