"""Taking down a club's published pages. Unlike writing them, it needs nothing slow to import."""

import sys

from bot.cli import terminal
from bot.service.hosting import hosting, subfolder
from bot.service.site.publishing import withdraw
from bot.service.site.remote import RemoteError
from bot.text import UserError
from storage.clubs import Club


async def take_down(club: Club) -> None:
    """Removes what the bot has published for a club, without waiting for the bot to."""
    say = terminal.voice()
    if host := hosting():
        try:
            await withdraw(host, subfolder(club))
        except UserError as error:
            print(say("site.not_removed", reason=error.text), file=sys.stderr)
        except RemoteError as error:
            print(say("site.not_removed", reason=str(error)), file=sys.stderr)
