import logging

import discord
import pytest

from tests.support.chat import running_chat


@pytest.fixture
async def chat(service, caplog):
    async with running_chat(service) as chat:
        yield chat
    unexpected = [
        r
        for r in caplog.get_records("call")
        if r.levelno >= logging.ERROR and "tried again" not in r.message
    ]
    assert not unexpected


@pytest.fixture
async def server(chat):
    return await chat.server()


@pytest.fixture
def in_danish(monkeypatch):
    """simcord's members always use en-US."""
    read = discord.Interaction._from_data
    monkeypatch.setattr(
        discord.Interaction, "_from_data", lambda self, data: read(self, data | {"locale": "da"})
    )
