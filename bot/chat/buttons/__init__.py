"""Buttons and menus. Each must be listed here to be recognised when it is pressed."""

from bot.chat.buttons import follow, post, preview, trend

BUTTONS = (
    trend.TrendButton,
    post.PostButton,
    *preview.BUTTONS,
    *follow.BUTTONS,
)
