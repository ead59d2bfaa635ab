"""Finding what a web page hides. Clubs hide helms' names on purpose, so those must not be read."""

import re
from collections.abc import Iterator
from contextlib import suppress

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

_HIDES = re.compile(r"display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)", re.IGNORECASE)
_SHOWS = re.compile(r"display\s*:\s*(?!none|\s)|visibility\s*:\s*visible", re.IGNORECASE)
# The classes that hide in Bootstrap, Tailwind and the like, whose style sheets are not in the page.
_HIDING_CLASSES = ".d-none, .hidden, .hide, .invisible, .is-hidden, .uk-hidden, .w3-hide"
# `d-none d-md-table-cell` and `hidden md:table-cell` hide only on narrow screens.
_SHOWN_WHEN_WIDER = re.compile(
    r"(?:\bd-(?:sm|md|lg|xl|xxl)-|\b(?:sm|md|lg|xl|2xl):)(?:table|block|inline|flex|grid)"
)
_COMMENT = re.compile(r"/\*.*?\*/|<!--|-->", re.DOTALL)


def hidden_elements(page: LexborHTMLParser) -> list[LexborNode]:
    """Return the elements that the page hides at every screen width, in no particular order."""
    hidden = page.css("[hidden]")
    hidden += [element for element in page.css("[style]") if _HIDES.search(_style(element))]
    hidden += [
        element
        for element in page.css(_HIDING_CLASSES)
        if not _SHOWN_WHEN_WIDER.search(element.attributes.get("class") or "")
    ]
    for selector in _hiding_selectors(page):
        with suppress(SelectolaxError):  # browsers also ignore a selector that they do not know
            hidden += [found for found in page.css(selector) if not _SHOWS.search(_style(found))]
    return list({element.mem_id: element for element in hidden}.values())


def _style(element: LexborNode) -> str:
    """Return the element's own `style` attribute, or ""."""
    return element.attributes.get("style") or ""


def _hiding_selectors(page: LexborHTMLParser) -> set[str]:
    """Return the CSS selectors that the page's <style> elements hide, and never show again.

    A rule that hides only in print, or on a phone, does not count.
    """
    hiding: set[str] = set()
    showing: set[str] = set()
    for sheet in page.css("style"):
        is_for_screens = _is_for_every_screen(sheet.attributes.get("media") or "all")
        for selectors, declarations, is_conditional in _rules(sheet.text()):
            if _SHOWS.search(declarations):
                showing.update(selectors)
            elif _HIDES.search(declarations) and is_for_screens and not is_conditional:
                hiding.update(selectors)
    return hiding - showing


def _is_for_every_screen(media: str) -> bool:
    """Return whether a list such as `screen, print` covers screens of every width."""
    kinds = (kind.strip().removeprefix("only ") for kind in media.lower().split(","))
    return any(kind in ("all", "screen") for kind in kinds)


def _rules(css: str) -> Iterator[tuple[list[str], str, bool]]:
    """Yield each CSS rule's selectors, its declarations, and whether only some screens apply it."""
    opened: list[str] = []  # what stands before each brace that is still open
    parts = re.split(r"([{}])", _COMMENT.sub("", css))
    for text, brace in zip(parts[::2], parts[1::2], strict=False):
        if brace == "{":
            opened.append(text.rpartition(";")[2])
        elif opened:
            selectors = [" ".join(selector.split()) for selector in opened.pop().split(",")]
            media = (outer.strip().removeprefix("@media") for outer in opened)
            yield selectors, text, not all(map(_is_for_every_screen, media))
