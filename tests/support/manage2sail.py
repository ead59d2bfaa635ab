"""A stand-in for Manage2Sail on loopback."""

import json
import uuid
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.test_utils import TestServer

EVENT_ID = "11111111-2222-3333-4444-555555555555"
LINK = "https://www.manage2sail.com/da-DK/event/Onsdag2026#!/results?classId=1"


class StandIn:
    def __init__(self, clock):
        self.classes = {}  # name -> payload
        self.interfere = None  # a handler that may answer instead
        self.requests = []  # (time, path, user agent)
        self._clock = clock

    async def handle(self, request):
        self.requests.append((self._clock(), request.path, request.headers["User-Agent"]))
        if self.interfere and (response := await self.interfere(request)) is not None:
            return response
        ids = {str(uuid.uuid5(uuid.NAMESPACE_URL, name)): name for name in self.classes}
        if request.path == "/en-US/event/Onsdag2026":
            regattas = json.dumps({"Regatta": [{"Id": i, "Name": name} for i, name in ids.items()]})
            script = f"window.SailingInfo.eventId = '{EVENT_ID}';\n"
            script += f"window.boostrapedResourceData = {regattas}; start({{}});"
            return web.Response(text=f"<script>{script}</script>")
        name = ids.get(request.path.removeprefix(f"/api/event/{EVENT_ID}/regattaresult/"))
        return web.json_response(self.classes[name]) if name else web.Response(status=404)


@asynccontextmanager
async def manage2sail(clock):
    site, app = StandIn(clock), web.Application()
    app.router.add_get("/{path:.*}", site.handle)
    async with TestServer(app, host="127.0.0.1") as server:
        site.origins = (f"http://127.0.0.1:{server.port}",)
        yield site
