"""Problems that an admin should hear about once."""

from collections.abc import Iterable

from bot.service.context import Context
from bot.service.results.sheet import RaceSheet
from bot.text import Text
from storage import follows, notices
from storage.follows import Problem
from storage.notices import Detail, Item, Notice, Particulars, Value, Wording


async def current(context: Context) -> list[Notice]:
    async with context.database.read() as sql:
        return await notices.of_club(sql, context.club.id)


async def report(context: Context, topic: str, message: str, detail: Detail = "") -> None:
    """`message` is a key in the language files. The same problem again is not news."""
    notice = Notice(topic, message, detail)
    if not any(known[:3] == notice[:3] for known in await current(context)):
        async with context.database.write() as sql:
            await notices.put(sql, context.club.id, notice)


async def clear(context: Context, prefix: str) -> None:
    for notice in await current(context):
        if notice.topic == prefix or notice.topic.startswith(f"{prefix}/"):
            async with context.database.write() as sql:
                await notices.delete(sql, context.club.id, notice.topic)


async def mark_told(context: Context, notice: Notice) -> None:
    async with context.database.write() as sql:
        await notices.put(sql, context.club.id, notice._replace(told=True))


def wording_of(text: Text) -> Wording:
    return Wording(key=text.key, values={name: _storable(v) for name, v in text.values.items()})


def _storable(value: object) -> Value:
    if isinstance(value, list | tuple):
        return [_item(each) for each in value]
    return _item(value)


def _item(value: object) -> Item:
    match value:
        case Text():
            return wording_of(value)
        case RaceSheet():
            return value.title
        case int() | float():
            return value
    return str(value)


def text_of(wording: Wording) -> Text:
    return Text(wording.key, **{name: _sayable(v) for name, v in wording.values.items()})


def _sayable(value: Value) -> object:
    if isinstance(value, list):
        return [_sayable(each) for each in value]
    return text_of(value) if isinstance(value, Wording) else value


async def report_follows(context: Context) -> None:
    """Make the notices about followed links match those links' problems.

    The same problem with several links is one notice. It is news again only once it concerns
    a race or a link that it did not before.
    """
    async with context.database.read() as sql:
        followed = await follows.of_club(sql, context.club.id)
    wanted = _merged(problem for follow in followed for problem in follow.problems)
    known = {notice.topic: notice for notice in await current(context)}
    for topic in known.keys() - wanted.keys():
        if topic.startswith("follow/"):
            async with context.database.write() as sql:
                await notices.delete(sql, context.club.id, topic)
    for topic, (message, particulars) in wanted.items():
        old = known.get(topic)
        if old and old.detail == particulars:
            continue
        told = bool(old and old.told and _items_of(old).issuperset(particulars.items))
        async with context.database.write() as sql:
            await notices.put(sql, context.club.id, Notice(topic, message, particulars, told))


def _merged(problems: Iterable[Problem]) -> dict[str, tuple[str, Particulars]]:
    """Each topic's message and particulars."""
    merged: dict[str, tuple[str, Particulars]] = {}
    for problem in problems:
        first = Particulars(scope=problem.scope, items=[], cause=problem.cause)
        topic = f"follow/{problem.message}/{problem.scope}"
        _, particulars = merged.setdefault(topic, (problem.message, first))
        particulars.items = list(dict.fromkeys([*particulars.items, *problem.items]))
    return merged


def _items_of(notice: Notice) -> set[str]:
    return set(notice.detail.items) if isinstance(notice.detail, Particulars) else set()
