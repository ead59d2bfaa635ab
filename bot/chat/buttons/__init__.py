"""Buttons and menus. Each must be listed here to be recognised when it is pressed."""

from bot.chat.buttons import (
    course,
    duplicates,
    endings,
    erase,
    first_evening,
    follow,
    help,
    model,
    picks,
    post,
    preview,
    publish,
    site,
    standings,
    trend,
    undo,
)

BUTTONS = (
    course.CourseMenu,
    trend.TrendButton,
    *post.BUTTONS,
    *picks.BUTTONS,
    site.ShareButton,
    *first_evening.BUTTONS,
    help.HelpButton,
    *model.BUTTONS,
    *preview.BUTTONS,
    *follow.BUTTONS,
    *undo.BUTTONS,
    *erase.BUTTONS,
    *endings.BUTTONS,
    *publish.BUTTONS,
    duplicates.DuplicatesButton,
    standings.StandingsButton,
)
