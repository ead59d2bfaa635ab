"""What makes two races' labels the same."""

import re
from functools import lru_cache

from bot.names import name_key

_NUMBERED = re.compile(
    r"(?:r|race|sejlads|løb)?[\s.#]*(?:no|nr)?[\s.]*(\d{1,6})(?:\.|\. ?sejlads)?"
)


def race_number(label: str) -> int | None:
    """The number in `R3`, `Race 3`, `3. sejlads` or `3`."""
    match = _NUMBERED.fullmatch(label.casefold())
    return int(match[1]) if match else None


@lru_cache(maxsize=4096)
def label_key(label: str) -> str:
    """A key that equal labels share: `R1`, `Race 1`, `1`, and a second series' `R1 (2)`."""
    bare = re.sub(r" ?\(\d+\)$", "", label)
    number = race_number(bare)
    return name_key(bare) if number is None else str(number)
