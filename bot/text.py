"""Messages before they have a language, and the error that carries one to the user."""


class Text:
    """A key in the language files, with the values that fill it."""

    def __init__(self, key: str, /, **values: object) -> None:
        self.key, self.values = key, values

    def __repr__(self) -> str:
        return f"{self.key} {self.values}"


class UserError(Exception):
    """Something that the user can put right. Shown privately, never as a traceback."""

    def __init__(self, key: str, /, **values: object) -> None:
        self.text = Text(key, **values)
        super().__init__(self.text)
