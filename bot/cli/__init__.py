"""The terminal commands."""

import io
import sys

import typer
from threadpoolctl import threadpool_limits

from bot.cli import boats, forecasts, importing, operating, rank, results, scoring, setup
from bot.cli.terminal import show_error
from bot.text import Text, UserError
from storage.errors import StorageError

app = typer.Typer(
    help="Honest odds for a sailing club's fleet. FLEETODDS_DB names the database.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # those would print local variables, the token among them
)
for commands in (operating, importing, forecasts, scoring, results, boats, setup, rank):
    app.add_typer(commands.app)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # an export must not depend on the code page
    threadpool_limits(1)  # the matrices are small, and more threads only get in the way
    try:
        app()
    except UserError as error:
        show_error(error.text)
    except StorageError as error:
        show_error(Text(f"storage.{error.fault}", path=str(error.path)))
    except OSError as error:
        show_error(Text("error.file", path=str(error.filename or ""), reason=error.strerror or ""))
