"""The slash commands, in the order that `/help` lists them. Their words are in `locales/`."""

from bot.chat.commands import boats, courses, forecasts, help, picks, results, series, setup
from bot.chat.translation import AnyCommand

COMMANDS: tuple[AnyCommand, ...] = (
    forecasts.odds,
    series.standings,
    forecasts.fleet,
    forecasts.boat,
    forecasts.race,
    picks.picks,
    forecasts.iam,
    forecasts.accuracy,
    help.help,
    results.group,
    boats.group,
    courses.group,
    series.group,
    setup.setup,
)
