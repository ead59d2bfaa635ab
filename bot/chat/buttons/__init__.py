"""Buttons and menus. Each must be listed here to be recognised when it is pressed."""

from bot.chat.buttons import duplicates, follow, post, preview, standings, trend, undo

BUTTONS = (
    trend.TrendButton,
    post.PostButton,
    *preview.BUTTONS,
    *follow.BUTTONS,
    *undo.BUTTONS,
    duplicates.DuplicatesButton,
    standings.StandingsButton,
)
