"""Messages before they have a language, and the error that carries one to the user."""

from storage.errors import StorageError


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


def explain(error: UserError | StorageError) -> Text:
    if isinstance(error, UserError):
        return error.text
    return Text(f"storage.{error.fault}", path=str(error.path))
