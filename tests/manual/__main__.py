"""`make manual`: rewrite the manual's quotes and pictures from the product as it is now."""

import asyncio
import os
import tempfile
from pathlib import Path

from bot.service.context import Service
from storage.database import Database
from tests.manual.pages import all_pages, with_quotes
from tests.manual.pictures import IllustratedStory, installed_chromium
from tests.support.club import Clock


async def main():
    story = IllustratedStory()
    with tempfile.TemporaryDirectory() as folder, installed_chromium():
        os.environ["FLEETODDS_SITE_DIR"] = f"{folder}/site"
        async with Database.open(Path(folder) / "club.db") as database:
            quotes = await story.tell(Service(database, Clock("2025-01-01 12:00")))
    story.save_messages()
    for page in all_pages():
        page.write_text(with_quotes(page.read_text("utf-8"), quotes), "utf-8")


if __name__ == "__main__":
    asyncio.run(main())
