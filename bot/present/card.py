"""A reply, before it is an embed or terminal text."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol

from bot.present.voice import Voice

ImageType = Literal["png", "svg"]


class Drawing(Protocol):
    """Draws a chart and returns its file."""

    def __call__(self, image_type: ImageType = "png") -> bytes: ...


class Chart(NamedTuple):
    """A chart that is not drawn yet, and its description for those who cannot see it."""

    draw: Drawing  # slow, so it is called only when needed
    alt: str


@dataclass
class Card:
    """A reply: a title, sections of text, and perhaps a chart."""

    title: str = ""
    sections: list[Sequence[str]] = field(default_factory=list)
    footer: str = ""  # holds nothing that users wrote
    chart: Chart | None = None

    def add(self, *lines: str) -> None:
        if kept := [line for line in lines if line]:
            self.sections.append(kept)

    def body(self) -> str:
        return "\n\n".join("\n".join(section) for section in self.sections)

    def as_text(self) -> str:
        return "\n\n".join(part for part in (self.title, self.body(), self.footer) if part)

    def fitted_body(self, say: Voice, limit: int) -> str:
        """The body within `limit`, cut from the end of its longest sections."""
        kept = [list(section) for section in self.sections]
        sizes = [sum(length(line) + 1 for line in section) + 1 for section in kept]
        if sum(sizes) <= limit:
            return self.body()
        room = limit - 30 * min(len(kept), 20)  # for saying what was cut
        while sum(sizes) > room:
            longest = max(
                range(len(kept)),
                key=lambda at: (
                    len(kept[at]) > 1,
                    sizes[at] if len(kept[at]) > 1 else at * bool(kept[at]),
                ),
            )
            sizes[longest] -= length(kept[longest].pop()) + 1
            sizes[longest] *= bool(kept[longest])
        for section, whole in zip(kept, self.sections, strict=True):
            if 0 < len(section) < len(whole):
                section.append(say("more", count=len(whole) - len(section)))
        return clip("\n\n".join("\n".join(section) for section in kept if section), limit)


def length(text: str) -> int:
    """In UTF-16 units, the stricter way to count."""
    return len(text.encode("utf-16-le")) // 2


def cut_in_the_middle(name: str, width: int, kept_at_end: int) -> str:
    """Names differ at the end."""
    if len(name) <= width:
        return name
    return f"{name[: width - kept_at_end - 1].rstrip()}…{name[-kept_at_end:]}"


def clip(text: str, limit: int) -> str:
    if length(text) <= limit:
        return text
    return (
        text.encode("utf-16-le")[: 2 * limit - 2].decode("utf-16-le", "ignore").rstrip("\\ ") + "…"
    )


def note(text: str) -> Card:
    return Card(sections=[[text]])
