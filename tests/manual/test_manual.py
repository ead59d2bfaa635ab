"""The manual says what the product says, and its links lead somewhere."""

import datetime as dt
import re
import tomllib

import pytest

from tests.manual.pages import DOCS, QUOTE, ROOT, all_pages, with_quotes
from tests.manual.story import Story, club_server, first_race_night
from tests.support.chat import running_chat


def text_of(page):
    return page.read_text("utf-8")


def strings(language):
    """Return a language's messages by key, without their bold type."""
    found = {}

    def collect(table, path):
        for key, value in table.items():
            if isinstance(value, dict):
                collect(value, (*path, key))
            elif isinstance(value, str):
                found[*path, key] = value.replace("**", "")

    for file in (ROOT / "bot/locales" / language).glob("*.toml"):
        collect(tomllib.loads(text_of(file)), ())
    return found


def keys_that_say(words, messages):
    """Return the keys of the messages that have these words. An ellipsis stands for a gap."""
    pattern = ".*".join(re.escape(part.strip()) for part in words.split("…"))
    return {key for key, message in messages.items() if re.search(pattern, message, re.DOTALL)}


def anchors(page):
    prose = re.sub(r"```.*?```", "", text_of(page), flags=re.DOTALL)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


async def test_the_quoted_replies_are_the_bots_own(service, monkeypatch, tmp_path):
    monkeypatch.setenv("FLEETODDS_SITE_DIR", str(tmp_path / "site"))
    quotes = await Story().tell(service)
    quoted = set()
    for page in all_pages():
        text = text_of(page)
        assert text == with_quotes(text, quotes), f"{page.name} is out of date: run make manual"
        quoted |= {match["name"] for match in QUOTE.finditer(text)}
    assert quoted == set(quotes)


@pytest.mark.parametrize("today", ["2029-01-01", "2031-06-11"])  # a Monday, and a Wednesday
async def test_the_sample_file_gives_a_post_with_odds_on_any_day(service, clock, today):
    story = Story()
    async with running_chat(service) as chat:
        await first_race_night(story, await club_server(chat), clock, dt.date.fromisoformat(today))
    assert re.search(
        r"Chance to win the next \w+day race.*\n> \*\*\d+%", story.quotes["sample-post"]
    )


def test_every_link_leads_to_a_file_and_a_heading():
    for page in all_pages():
        for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', text_of(page)):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {link}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {link}"


def test_the_code_points_only_to_pages_that_exist():
    files = [*(ROOT / "deploy").iterdir(), *ROOT.glob("bot/**/*.py"), *ROOT.glob("bot/**/*.toml")]
    for file in files:
        for path in re.findall(r"\bdocs/[\w/-]+\.md", text_of(file)):
            assert (ROOT / path).exists(), f"{file.name}: {path}"


def test_every_button_that_is_named_exists():
    labels = {*strings("en").values(), *strings("da").values()}
    for page in all_pages():
        named = re.findall(r"<kbd>(.*?)</kbd>", QUOTE.sub("", text_of(page)))
        assert set(named) <= labels, page.name


def test_each_listed_trouble_is_one_message_in_both_languages():
    english, danish = strings("en"), strings("da")
    page = text_of(DOCS / "guides/troubleshooting.md")
    listed = re.findall(r"^\*\*“(.*)”\*\*<br>\n\*(.*)\*<br>$", page, re.MULTILINE)
    assert 0 < len(listed) == page.count("**“")
    for in_english, in_danish in listed:
        assert keys_that_say(in_english, english) & keys_that_say(in_danish, danish), in_english
