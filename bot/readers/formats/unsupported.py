"""Formats that are recognised only to tell the admin what to upload instead."""

import re
from typing import NoReturn

from bot.readers.file import File
from bot.text import UserError

_SIGNATURES = {
    b"\xd0\xcf\x11\xe0": "file.old_office",
    b"\x89PNG": "file.picture",
    b"\xff\xd8\xff": "file.picture",
    b"GIF8": "file.picture",
    b"{\\rtf": "file.unknown_format",
}
# A line of Sailwave's own .blw file, which would otherwise be taken for CSV.
_SAILWAVE_SERIES = re.compile(r'^"(?:ser|comp|race|scr)[a-z]+",".*","\d*","\d*"\s*$', re.MULTILINE)


def identify(file: File) -> bool:
    """Return whether the file is empty, or of a kind that is known and cannot be read."""
    return bool(_refusal(file))


def extract(file: File) -> NoReturn:
    """Raise the `UserError` that says what kind of file this is, and what to upload instead."""
    raise UserError(_refusal(file))


def _refusal(file: File) -> str:
    """Return the key of the message that refuses this kind of file, or "" if it may be readable."""
    for signature, refusal in _SIGNATURES.items():
        if file.data.startswith(signature):
            return refusal
    if not file.text.strip():
        return "file.empty"
    if _SAILWAVE_SERIES.search(file.text[:2000]):
        return "file.sailwave_series"
    if re.match(r"\s*<\?xml", file.text) and not file.is_html:
        return "file.unknown_format"
    return ""
