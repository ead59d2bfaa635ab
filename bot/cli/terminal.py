"""What every terminal command needs: its language, a way to print, and a way to ask."""

import asyncio
import json
import os
import sys
from collections.abc import Callable, Coroutine, Sequence
from functools import wraps
from pathlib import Path
from typing import Any, NoReturn, ParamSpec

from bot.languages import DEFAULT, language_for
from bot.present.card import Card
from bot.present.voice import Voice
from bot.text import Text, UserError

P = ParamSpec("P")


def run_async(command: Callable[P, Coroutine[Any, Any, None]]) -> Callable[P, None]:
    """Let a command be `async`, which Typer does not."""

    @wraps(command)
    def run(*args: P.args, **options: P.kwargs) -> None:
        asyncio.run(command(*args, **options))

    return run


def voice(default: str = DEFAULT) -> Voice:
    return Voice(language_for(os.environ.get("FLEETODDS_LANGUAGE") or default), discord=False)


def show(cards: Sequence[Card], chart: Path | None = None) -> None:
    print("\n\n".join(card.as_text() for card in cards))
    save_charts(cards, chart)


def save_charts(cards: Sequence[Card], path: Path | None) -> dict[Path, Card]:
    """Save the cards' charts, if a path is given, and return each file with its card.

    A second goes to `name-2.png`, and so on.
    """
    saved: dict[Path, Card] = {}
    for card in cards:
        if path and card.chart:
            target = path.with_stem(f"{path.stem}-{len(saved) + 1}") if saved else path
            target.write_bytes(card.chart.draw())
            saved[target] = card
    return saved


def show_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2))


def show_error(text: Text) -> NoReturn:
    print(voice().say(text), file=sys.stderr)
    sys.exit(1)


def confirm(question: str, yes: bool) -> None:
    if not yes:
        require_yes(ask(question))


def ask(question: str) -> str:
    try:
        return input(question).strip().casefold()
    except EOFError:
        return ""


def require_yes(answer: str) -> None:
    if answer not in ("y", "yes", *voice()("confirm.yes").split()):
        raise UserError("confirm.declined")
