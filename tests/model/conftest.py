import pytest

from model.memory import forget_everything


@pytest.fixture(autouse=True)
def cold():
    """Some tests change the model's constants, which remembered work does not know about."""
    forget_everything()
    yield
    forget_everything()
