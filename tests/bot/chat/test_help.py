"""`/help` and the pages under its buttons."""

import textwrap

import pytest

from tests.support.chat import labels_of, text_of

PHONE_COLUMNS = 38
PHONE_LINES = 26


async def test_only_admins_are_offered_the_admins_page(server):
    for_members = await server.run("help", server.member)
    assert "`/picks`" in text_of(for_members)
    assert "`/results" not in text_of(for_members)
    assert labels_of(for_members) == ["Reading the odds", "Your data"]
    assert "`/results upload`" in text_of(
        await server.press(await server.run("help"), "For admins")
    )


@pytest.mark.parametrize("danish", [False, True])
async def test_each_page_fits_a_phone_screen_and_points_to_no_file(server, request, danish):
    if danish:
        request.getfixturevalue("in_danish")
    first = await server.run("help")
    for page in [first, *[await server.press(first, label) for label in labels_of(first)]]:
        text = text_of(page).replace("`", "")
        lines = sum(len(textwrap.wrap(line, PHONE_COLUMNS)) or 1 for line in text.split("\n"))
        assert lines <= PHONE_LINES, text
        assert ".md" not in text
