"""One stand-in on loopback for Manage2Sail, Sailwave and HalSail, told apart by the Host header."""

import json
import uuid
from contextlib import asynccontextmanager
from html import escape
from typing import NamedTuple

from aiohttp import web
from aiohttp.test_utils import TestServer

EVENT_ID = "11111111-2222-3333-4444-555555555555"
EVENT = "https://www.manage2sail.com/da-DK/event/Onsdag2026#!/results?classId=1"
PAGE = "https://www.sailwave.com/results/club/summer.htm"
HALSAIL_MIRROR = "halsail-1e484.kxcdn.com"


def halsail_link(series_id):
    return f"https://halsail.com/Result/Public/{series_id}"


def class_id(name):
    return str(uuid.uuid5(uuid.NAMESPACE_URL, name))


class Seen(NamedTuple):
    at: object
    host: str
    path: str
    agent: str


class StandIn:
    def __init__(self, clock):
        self.classes = {}  # Manage2Sail's payloads, by name
        self.flags = {}  # by class, where the event's page should say something else
        self.pages = {}  # by link
        self.series = {}  # HalSail's, by id: (fleet, name, page)
        self.interfere = None  # a handler that may answer instead
        self.requests = []
        self._clock = clock

    async def handle(self, request):
        seen = Seen(self._clock(), request.host, request.path, request.headers["User-Agent"])
        self.requests.append(seen)
        if self.interfere and (response := await self.interfere(request)) is not None:
            return response
        if request.host == "www.manage2sail.com":
            body = self._manage2sail(request.path)
        elif request.host == "halsail.com":
            raise web.HTTPFound(f"https://{HALSAIL_MIRROR}{request.path}")
        elif request.host == HALSAIL_MIRROR:
            body = self._halsail(request.path)
        else:
            body = self.pages.get(f"https://{request.host}{request.path}")
        if body is None:
            raise web.HTTPNotFound
        return web.Response(body=body.encode() if isinstance(body, str) else body)

    def _manage2sail(self, path):
        if path in ("/en-US/event/Onsdag2026", f"/en-US/event/{EVENT_ID}"):
            regattas = json.dumps({"Regatta": [self._regatta(name) for name in self.classes]})
            script = f"window.SailingInfo.eventId = '{EVENT_ID}';\n"
            return f"<script>{script}window.boostrapedResourceData = {regattas}; go({{}});</script>"
        for name, payload in self.classes.items():
            if path == f"/api/event/{EVENT_ID}/regattaresult/{class_id(name)}":
                return json.dumps(payload)
        return None

    def _regatta(self, name):
        entries = self.classes[name]["EntryResults"]
        return {
            "Id": class_id(name),
            "Name": name,
            "HasEntries": bool(entries),
            "HasResults": any(any(entry["EntryRaceResults"]) for entry in entries),
            "IsCancelled": False,
        } | self.flags.get(name, {})

    def _halsail(self, path):
        kind, series_id = path.split("/")[-2:]
        if kind == "_Boat":
            return self.series.get(int(series_id), [None])[-1]
        fleets = list(dict.fromkeys(fleet for fleet, _, _ in self.series.values()))
        menus = [_menu("id='ddRacingClasses'", dict(enumerate(fleets, 1)))]
        for number, fleet in enumerate(fleets, 1):
            names = {key: name for key, (own, name, _) in self.series.items() if own == fleet}
            menus.append(_menu(f"class='ddsery' id='dd{number}'", names))
        return f"<html><body>{''.join(menus)}</body></html>"


def _menu(attributes, labels):
    options = "".join(f"<option value='{v}'>{escape(text)}</option>" for v, text in labels.items())
    return f"<select {attributes}><optgroup>{options}</optgroup></select>"


@asynccontextmanager
async def stand_in(clock):
    site = StandIn(clock)
    app = web.Application()
    app.router.add_get("/{path:.*}", site.handle)
    async with TestServer(app, host="127.0.0.1") as server:
        site.origin = f"http://127.0.0.1:{server.port}"
        yield site
