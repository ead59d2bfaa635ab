"""A table whose headings are not known, as the admin is shown it in order to name its columns."""

from typing import Literal, NamedTuple

from bot.text import Text, UserError

# What a column could be, going by its cells.
Content = Literal["date", "place", "time"]


class Column(NamedTuple):
    """One column of such a table."""

    heading: str
    cells: list[str]  # of the table's first rows, blank ones included
    could_hold: list[Content]

    @property
    def examples(self) -> list[str]:
        """Return the first three different values in the column, to show to the admin."""
        return list(dict.fromkeys(filter(None, self.cells)))[:3]


class UnknownTable(NamedTuple):
    """A table in which no column is recognised as the boat, or none as the result."""

    columns: list[Column]
    is_grid: bool  # its cells show a column for each race, so only the boat is unknown


class UnknownColumns(NamedTuple):
    """What reading gives for a file with such a table, and the refusal if no answer can help."""

    table: UnknownTable
    refusal: Text


class UnknownColumnsError(UserError):
    """A file's refusal for its headings, where an admin could say what they mean."""

    def __init__(self, table: UnknownTable, refusal: UserError) -> None:
        """Copy the message of `refusal`, and attach the `table` whose headings are unknown.

        A caller that can ask the admin about the columns uses the table. Any other shows the
        message.
        """
        super().__init__(refusal.text.key, **refusal.text.values)
        self.table = table
