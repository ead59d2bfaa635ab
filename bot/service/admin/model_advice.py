"""Telling a club, once, that `form` has done better on its own races than the default."""

from typing import NamedTuple

from bot.service.admin import settings
from bot.service.context import Context
from bot.service.forecasts.accuracy import both_models
from bot.text import UserError


class Advice(NamedTuple):
    """How much better `form` has done in a season."""

    season: int
    races: int
    saving: float  # the share by which the log loss was lower


def is_open(context: Context) -> bool:
    return context.settings.model == "season" and not context.settings.told_of_form


def form_advice(context: Context) -> Advice | None:
    """By the test that `/accuracy` shows. It is slow: two walks through the latest season."""
    try:
        own, form = both_models(context, None)
    except UserError:  # nothing can be scored yet
        return None
    if own.verdict(own.advantage_over(form)) != "worse":
        return None
    saving = 1 - form.means["log_loss"] / own.means["log_loss"]
    return Advice(own.seasons[-1], len(own.races), saving)


async def mark_told(context: Context) -> None:
    await settings.change(context, {"told_of_form": True})
