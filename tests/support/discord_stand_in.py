"""Enough of Discord's gateway and API, on loopback, to run the real process against."""

import asyncio
import itertools
import json
import os
import sys
import time
from collections import defaultdict
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from aiohttp import web
from aiohttp.test_utils import TestServer

TOKEN = "stand-in.token.of-no-value"
BOT = {"id": "900", "username": "fleetodds", "discriminator": "0", "avatar": None, "bot": True}
ADMIN = {"id": "901", "username": "admin", "discriminator": "0", "avatar": None}
NOW = "2026-01-01T00:00:00+00:00"
UNKNOWN_ERROR = 4000  # a close code; here it comes before the gateway's greeting


def channel_of(server_id):
    return server_id + 5000


def reply(body, status=200):
    return web.Response(
        body=json.dumps(body).encode(), status=status, headers={"Content-Type": "application/json"}
    )


@dataclass
class Exchange:
    """One interaction: when it was sent, first answered and fully answered."""

    server_id: int
    sent: float = field(default_factory=time.perf_counter)
    first: float = 0.0
    last: float = 0.0
    progress: list = field(default_factory=list)
    answer: asyncio.Future = field(default_factory=asyncio.Future)

    def finish(self, message):
        self.last = time.perf_counter()
        if not self.answer.done():
            self.answer.set_result(message)


class Discord:
    def __init__(self, server_ids):
        self.server_ids = server_ids
        self.messages = defaultdict(list)  # by channel id; nonces are ignored, as after minutes
        self.exchanges = {}
        self.files = {}
        self.on_post = None  # called with "before" and "after" around storing a post
        self.gateway_faults = []  # for the next connections: an HTTP status, or a close code
        self.down = set()  # servers that are in an outage
        self.sync_fault = None  # a body and a status
        self.socket = None
        self.port = 0
        self._ids = itertools.count(10**18)
        self._sequence = itertools.count(1)

    def _guild(self, server_id):
        posted = self.messages[channel_of(server_id)]
        channel = {
            "id": str(channel_of(server_id)),
            "type": 0,
            "name": "results",
            "position": 0,
            "permission_overwrites": [],
            "last_message_id": posted[-1]["id"] if posted else None,
        }
        everyone = {
            "id": str(server_id),
            "name": "@everyone",
            "permissions": "117760",
            "position": 0,
        }
        me = {"user": BOT, "roles": [], "joined_at": NOW, "flags": 0}
        return {
            "id": str(server_id),
            "name": f"Club {server_id}",
            "owner_id": ADMIN["id"],
            "member_count": 2,
            "roles": [everyone],
            "channels": [channel],
            "members": [me],
        }

    async def dispatch(self, event, data):
        await self.socket.send_json({"op": 0, "t": event, "s": next(self._sequence), "d": data})

    async def join(self, server_id):
        """A server invites the bot while it is connected."""
        self.server_ids.append(server_id)
        await self.dispatch("GUILD_CREATE", self._guild(server_id))

    async def gateway(self, request):
        fault = self.gateway_faults.pop(0) if self.gateway_faults else None
        if fault and fault < 1000:
            return web.Response(status=fault)
        socket = self.socket = web.WebSocketResponse()
        await socket.prepare(request)
        if fault == UNKNOWN_ERROR:
            await socket.close(code=fault)
            return socket
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 40000}})
        async for frame in socket:
            operation = json.loads(frame.data)["op"] if frame.type == web.WSMsgType.TEXT else None
            if operation == 1:
                await socket.send_json({"op": 11})
            elif operation == 6:  # refuse to resume, so that the client starts afresh
                await socket.send_json({"op": 9, "d": False})
            elif operation == 2 and fault:
                await socket.close(code=fault)
            elif operation == 2:
                guilds = [{"id": str(each), "unavailable": True} for each in self.server_ids]
                resume = f"ws://127.0.0.1:{self.port}/gateway"
                await self.dispatch(
                    "READY",
                    {
                        "user": BOT,
                        "guilds": guilds,
                        "session_id": "s",
                        "resume_gateway_url": resume,
                        "application": {"id": BOT["id"], "flags": 0},
                    },
                )
                for server_id in sorted(set(self.server_ids) - self.down):
                    await self.dispatch(
                        "GUILD_CREATE", self._guild(server_id) | {"unavailable": False}
                    )
        return socket

    def _message(self, channel_id, body):
        shown = {key: body.get(key) or [] for key in ("embeds", "components")}
        return {
            "id": str(next(self._ids)),
            "channel_id": str(channel_id),
            "author": BOT,
            "content": "",
            "timestamp": NOW,
            "edited_timestamp": None,
            "tts": False,
            "mention_everyone": False,
            "mentions": [],
            "mention_roles": [],
            "attachments": [],
            "pinned": False,
            "type": 0,
            **shown,
        }

    async def api(self, request):
        path = request.match_info["path"].split("/")
        if (
            path[0] not in ("interactions", "webhooks")
            and request.headers.get("Authorization") != f"Bot {TOKEN}"
        ):
            return reply({"message": "401: Unauthorized", "code": 0}, 401)
        arrived = time.perf_counter()
        body = {}
        try:
            if request.content_type.startswith("multipart"):
                body = json.loads((await request.post())["payload_json"])
            elif request.can_read_body:
                body = await request.json()
        except (ConnectionError, ValueError):
            return reply({}, 400)  # the bot was killed mid-request
        match request.method, path:
            case "GET", ["users", "@me"]:
                return reply(BOT)
            case "GET", ["oauth2", "applications", "@me"]:
                return reply(
                    {
                        "id": BOT["id"],
                        "name": "fleetodds",
                        "description": "",
                        "icon": None,
                        "bot_public": True,
                        "bot_require_code_grant": False,
                        "owner": ADMIN,
                        "verify_key": "",
                        "flags": 0,
                    }
                )
            case "PUT", ["applications", _, "commands"]:
                return reply(*self.sync_fault) if self.sync_fault else reply([])
            case _, ["channels", channel_id, "messages", *rest]:
                return await self._channel(request, int(channel_id), rest, body)
            case "POST", ["interactions", _, token, "callback"]:
                self.exchanges[token].first = arrived
                if body["type"] not in (5, 6):
                    self._answer(token, body["data"])
                return reply({"interaction": {"id": token, "type": 2}})
            case "DELETE", ["webhooks", *_]:
                return web.Response(status=204)
            case "PATCH", ["webhooks", _, token, *_] if "embeds" not in body:
                self.exchanges[token].progress.append(body["content"])
                return reply(self._message(channel_of(self.exchanges[token].server_id), body))
            case _, ["webhooks", _, token, *_]:
                return reply(self._answer(token, body))
        return reply({"message": "Unknown", "code": 0}, 404)

    def _answer(self, token, body):
        exchange = self.exchanges[token]
        message = self._message(channel_of(exchange.server_id), body) | {
            "choices": body.get("choices")
        }
        exchange.finish(message)
        return message

    async def _channel(self, request, channel_id, rest, body):
        messages = self.messages[channel_id]
        if rest:
            message = next(each for each in messages if each["id"] == rest[0])
            message["embeds"] = body.get("embeds", message["embeds"])
            return reply(message)
        if request.method == "GET":
            earlier = [
                each
                for each in messages[::-1]
                if int(each["id"]) < int(request.query.get("before", 2**63))
            ]
            return reply(earlier[: int(request.query["limit"])])
        if self.on_post and await self.on_post("before"):
            return reply({}, 400)
        messages.append(message := self._message(channel_id, body))
        if reference := body.get("message_reference"):
            message["message_reference"] = reference
        if self.on_post:
            await self.on_post("after")
        return reply(message)

    async def _interact(self, server_id, kind, data, member, **more):
        token = str(next(self._ids))
        exchange = self.exchanges[token] = Exchange(server_id)
        user = ADMIN | {"id": str(int(ADMIN["id"]) + member)}
        asking = {"user": user, "roles": [], "joined_at": NOW, "flags": 0, "permissions": "32"}
        where = {
            "guild_id": str(server_id),
            "channel": {"id": str(channel_of(server_id)), "type": 0},
        }
        await self.dispatch(
            "INTERACTION_CREATE",
            {
                "id": token,
                "token": token,
                "application_id": BOT["id"],
                "type": kind,
                "version": 1,
                "member": asking,
                "locale": "en-US",
                "data": data,
                "attachment_size_limit": 10**7,
                **where,
                **more,
            },
        )
        return exchange

    async def slash(self, server_id, command, focused=None, member=0, **values):
        """Bytes are an upload. With `focused`, this is autocomplete for that option."""
        options = []
        files = {}
        for name, value in values.items():
            kind = {str: 3, int: 4, bytes: 11}[type(value)]
            if kind == 11:
                self.files[file_id := str(next(self._ids))] = value
                url = f"http://127.0.0.1:{self.port}/files/{file_id}"
                files[file_id] = {
                    "id": file_id,
                    "filename": "results.csv",
                    "size": len(value),
                    "url": url,
                    "proxy_url": url,
                }
                value = file_id
            options.append({"name": name, "type": kind, "value": value, "focused": name == focused})
        top, *below = command.split()
        options = [{"name": below[0], "type": 1, "options": options}] if below else options
        data = {
            "id": "1",
            "name": top,
            "type": 1,
            "options": options,
            "resolved": {"attachments": files},
        }
        return await self._interact(server_id, 4 if focused else 2, data, member)

    async def press(self, server_id, message, label, member=0):
        (button,) = [
            item
            for row in message["components"]
            for item in row["components"]
            if item.get("label") == label
        ]
        data = {"custom_id": button["custom_id"], "component_type": 2}
        return await self._interact(server_id, 3, data, member, message=message)

    async def upload(self, server_id, file):
        """Preview and save; the text of the last reply."""
        message = await (await self.slash(server_id, "results upload", file=file)).answer
        if message["components"]:
            message = await (await self.press(server_id, message, "Save")).answer
        return message["embeds"][0]["description"]

    def titles(self, server_id):
        return [message["embeds"][0]["title"] for message in self.messages[channel_of(server_id)]]

    @asynccontextmanager
    async def bot(
        self, database, wait=True, log=asyncio.subprocess.PIPE, python=sys.executable, **environment
    ):
        """The `fleetodds serve` process; with `wait`, once it has printed its invite link."""
        process = await asyncio.create_subprocess_exec(
            python,
            "-P",
            Path(__file__).with_name("launch.py"),
            str(self.port),
            "serve",
            env=os.environ | {"DISCORD_TOKEN": TOKEN, "FLEETODDS_DB": str(database)} | environment,
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=log,
        )
        try:
            if wait:
                process.greeting = (await asyncio.wait_for(process.stdout.readline(), 60)).decode()
                assert "oauth2/authorize" in process.greeting, await process.stderr.read()
            yield process
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()


@asynccontextmanager
async def discord_stand_in(server_ids):
    discord = Discord(server_ids)
    app = web.Application(client_max_size=11 * 10**6)

    async def file(request):
        return web.Response(body=discord.files[request.match_info["id"]])

    app.router.add_get("/gateway", discord.gateway)
    app.router.add_get("/files/{id}", file)
    app.router.add_route("*", "/api/v10/{path:.*}", discord.api)
    async with TestServer(app, host="127.0.0.1") as server:
        discord.port = server.port
        yield discord


async def until(condition, seconds=60):
    async with asyncio.timeout(seconds):
        while not condition():
            await asyncio.sleep(0.01)
