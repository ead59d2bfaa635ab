"""Simulated PDFs."""

import io

from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Table

NEW_PAGE = object()
RULED = [("GRID", (0, 0), (-1, -1), 0.5, "black")]


def ruled(rows, style=RULED, width=None):
    """A table from rows of comma-separated cells, in which ` / ` ends a row."""
    return Table([row.split(",") for row in rows.split(" / ")], width, style=style)


def pdf_of(*parts, in_margins=()):
    """A PDF of titles, tables and `NEW_PAGE`. `in_margins` has (height, text) for every page."""

    def stamp(canvas, _):
        for height, text in in_margins:
            canvas.drawString(40, height, text.format(page=canvas.getPageNumber()))

    def drawn(part):
        if isinstance(part, str):
            return Paragraph(part, getSampleStyleSheet()["Heading3"])
        return PageBreak() if part is NEW_PAGE else part

    file = io.BytesIO()
    SimpleDocTemplate(file).build(list(map(drawn, parts)), stamp, stamp)
    return file.getvalue()
