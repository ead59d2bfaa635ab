"""Erasing a boat's or a sailor's names from the database and its history, while the results stay.

`history` reads every name ever stored, `search` finds those that were meant, `erasure` decides
what takes their place, and `rewriting` saves that. `restoring` does it again to a backup.
"""

from bot.service.admin.erasing.erasure import Erased, Erasure, erase, plan_again, plan_erasure
from bot.service.admin.erasing.search import Wanted

__all__ = ["Erased", "Erasure", "Wanted", "erase", "plan_again", "plan_erasure"]
