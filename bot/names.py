"""What makes two names the same, or nearly so."""

import hashlib
import re
import unicodedata
from collections.abc import Container, Iterable, Iterator
from functools import lru_cache
from itertools import count

from anyascii import anyascii
from rapidfuzz import fuzz, process

MAX_NAME_LENGTH = 100  # Discord's limit for an autocomplete choice

# Control characters, zero-width spaces and the marks that reverse the direction of text.
_INVISIBLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}


@lru_cache(maxsize=8192)
def tidy(text: str) -> str:
    """The text with single spaces, no invisible characters, and one form of each letter."""
    visible = _INVISIBLE.sub("", " ".join(text.split())).translate(_FULL_WIDTH)
    return unicodedata.normalize("NFC", " ".join(visible.split()))


@lru_cache(maxsize=8192)
def name_key(name: str) -> str:
    """A key that equal names share. It ignores case, spaces, kind of apostrophe and a last dot."""
    key = tidy(name).casefold().replace(" ", "").replace("’", "'")
    return key.rstrip(".") or key


@lru_cache(maxsize=8192)
def identity(names: tuple[str, ...]) -> tuple[str, ...]:
    """A key that entrants share if they differ only in case or spacing."""
    return tuple(map(name_key, names))


_PLACEHOLDER = re.compile(
    r"(?:no|uden|intet|ingen)(?:boat|bad)?(?:name|navn)|none|nil|null|na|tb[acdn]|unknown|"
    r"unnamed|nameless|notnamed|ukendt|navnlos|unavngivet|ingen|x{2,}"
)


@lru_cache(maxsize=8192)
def is_placeholder(name: str) -> bool:
    """Whether this only fills a field that had to be filled, as "No Name", "TBA" and "?" do."""
    if not name.strip(" -–—_?.*/"):
        return True
    plain = "".join(words(name))
    return bool(plain and _PLACEHOLDER.fullmatch(plain))


@lru_cache(maxsize=8192)
def sail_key(sail: str) -> str:
    """A key that equal sail numbers share: `DEN 204` is `204`, but `08` is not `8`."""
    plain = re.sub(r"[\W_]", "", sail.casefold())
    return re.sub(r"^[a-z]{1,3}(?=\d)", "", plain)


def short_id(name: str) -> str:
    """A stand-in for a name that fits in a button's id."""
    return hashlib.sha256(name_key(name).encode()).hexdigest()[:12]


@lru_cache(maxsize=8192)
def words(name: str) -> tuple[str, ...]:
    """A name's words without accents, so that ø, o and oe are alike, and å, a and aa."""
    plain = anyascii(name).casefold().replace("'", "")
    return tuple(re.findall(r"[a-z0-9]+", re.sub(r"(?<=[aou])e|(?<=a)a", "", plain)))


@lru_cache(maxsize=8192)
def folded(name: str) -> str:
    """A name's `words` as one text, for sorting and for finding near misses."""
    return " ".join(words(name))


@lru_cache(maxsize=8192)
def numbers_in(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\d+", name))


def likely_misspelling(name: str, known: Iterable[str]) -> list[str]:
    """Known names that differ by a slip, closest first. Different numbers are never a slip."""
    digits = numbers_in(name)
    choices = {other: folded(other) for other in known if numbers_in(other) == digits}
    choices.pop(name, None)
    close = (
        other
        for scorer in (fuzz.ratio, fuzz.token_sort_ratio)  # the second finds "Lund, Casper"
        for _, _, other in process.extract(folded(name), choices, scorer=scorer, score_cutoff=82)
    )
    return list(dict.fromkeys(close))


def numbered_names(name: str) -> Iterator[str]:
    """The name, then `name (2)` and so on, for whoever needs one that is not taken."""
    yield name
    for number in count(2):
        yield f"{name[: MAX_NAME_LENGTH - 10]} ({number})"


def free_id(name: str, taken: Container[str]) -> str:
    """The name's `short_id`, or the next that is not taken."""
    ids = (short_id(name + "+" * attempt) for attempt in count())
    return next(each for each in ids if each not in taken)
