"""Problems that an admin should hear about once."""

from bot.service.context import Context
from storage import notices
from storage.notices import Detail, Notice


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
