"""The manual's pictures, drawn at a phone's width by Chromium."""

import io
import shutil
import tempfile
from pathlib import Path
from unittest.mock import patch

from PIL import Image
from playwright.async_api import BrowserContext, BrowserType, async_playwright

from bot.service.site import addresses
from tests.manual.pages import DOCS
from tests.manual.story import Story
from tests.support.web_pages import write_pages

PHONE = 390  # pixels
GAP = 16
# simcord drops a message's empty lines, which Discord shows, and heads it with a made-up time.
RESTYLE = """
const sheet = new CSSStyleSheet();
sheet.replaceSync(`
    .embed-card .markdown-paragraph + .markdown-paragraph { margin-top: 1.2em }
    .message-time, .message-edited, .message-app-badge { display: none }`);
document.adoptedStyleSheets = [sheet];
"""


def installed_chromium():
    """Make Playwright start the system's Chromium, since simcord has no option for that."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        raise SystemExit("The pictures need Chromium. On Debian: sudo apt install chromium")
    launch = BrowserType.launch
    return patch.object(BrowserType, "launch", lambda self: launch(self, executable_path=chromium))


def restyled_pages():
    new_page = BrowserContext.new_page

    async def restyled(context):
        await context.add_init_script(RESTYLE)
        return await new_page(context)

    return patch.object(BrowserContext, "new_page", restyled)


def opened(png):
    return Image.open(io.BytesIO(png)).convert("RGB")


def save_columns(name, columns, background):
    """Save screenshots as one picture. Each column lists its screenshots from the top."""
    height = max(sum(shot.height + GAP for shot in column) for column in columns) - GAP
    picture = Image.new("RGB", (len(columns) * (PHONE + GAP) - GAP, height), background)
    for number, column in enumerate(columns):
        top = 0
        for shot in column:
            picture.paste(shot, (number * (PHONE + GAP), top))
            top += shot.height + GAP
    few_colours = picture.quantize(256, Image.Quantize.FASTOCTREE)
    few_colours.save(DOCS / "pictures" / f"{name}.png", optimize=True)


class IllustratedStory(Story):
    def __init__(self):
        super().__init__()
        self.shots = {}

    async def photograph(self, name, server, message):
        server.chat.env.backend.bot_user.name = "fleetodds"
        preview = server.chat.env.preview(
            server.channel,
            viewers=[server.member],
            width=PHONE,
            height=1400,
            timezone="Europe/Copenhagen",
        )
        async with preview:
            with restyled_pages():
                self.shots[name] = opened((await preview.screenshot(target=message)).png)

    async def photograph_web_pages(self, club):
        await club.set(club_name="Bay Sailing Club")
        (course,) = (await club.context()).results.courses.values()
        pages = [
            "index.html",
            addresses.course_page(course.id, 2025),
            addresses.boat_page(course, 2025, "Casper Gannet"),
        ]
        with tempfile.TemporaryDirectory() as folder:
            await write_pages(club, Path(folder))
            async with async_playwright() as playwright:
                browser = await playwright.chromium.launch()
                tab = await browser.new_page(viewport={"width": PHONE, "height": 800})
                shots = []
                for page in pages:
                    await tab.goto((Path(folder) / page).as_uri())
                    shots.append(opened(await tab.screenshot()))
                await browser.close()
        save_columns("web-pages", [[shot] for shot in shots], "grey")

    def save_messages(self):
        post, odds, my_boat = (self.shots[name] for name in ("post", "odds", "my-boat"))
        save_columns("post", [[post], [odds, my_boat]], post.getpixel((0, 0)))
