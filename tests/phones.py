"""The web page's requests, without a browser or a socket."""

import io
import re

import steamrollers
from steamrollers.store.catalogue import Store
from steamrollers.web.app import create_app
from tests.papers import MemoizingExecutor


class Table:
    """One game on one server."""

    def __init__(self, root, **start):
        self.root = root
        self.restart()
        games = self.store.games()
        self.url = f"/games/{games[0].id}" if games else self.client.post("/games", data=start).location

    def restart(self):
        self.store = Store(self.root)
        self.client = create_app(self.store, MemoizingExecutor()).test_client()

    @property
    def game(self):
        return self.store.game(self.url.rpartition("/")[2])

    @property
    def ids(self):
        return [entry.id for entry in self.game.entries]

    @property
    def sheets(self):
        """As `score` finds them on disk."""
        folder = self.game.contents.folder
        return [result.sheet for result in steamrollers.score(folder)] if self.ids else []

    @property
    def words(self):
        return re.sub(r"\s+", " ", re.sub(r"<[^>]*>", " ", self.client.get(self.url).text))

    def upload(self, content, key=None, retakes="replace", **form):
        data = {"photo": (io.BytesIO(content), "photo.jpg"), "retakes": retakes, **form}
        return self.client.post(f"{self.url}/photos", data=data, headers=_keyed(key))

    def send(self, edits, key=None):
        return self.client.post(f"{self.url}/edits", json=edits, headers=_keyed(key))

    def edit(self, op, sheet=None, **fields):
        """Which must be accepted. Gives the edits that undo it."""
        reply = self.send([{"op": op, "sheet": sheet, **fields}])
        assert reply.status_code == 200, reply.json
        return reply.json["undo"]


class Site:
    """A server's whole site."""

    def __init__(self, root):
        self.root, self.store = root, Store(root)
        self.client = create_app(self.store, MemoizingExecutor()).test_client()

    def upload(self, content, to=""):
        data = {"photo": (io.BytesIO(content), "a"), "retakes": "replace"}
        return self.client.post(f"{to}/photos", data=data)

    def words(self, url):
        text = re.sub(r"<[^>]*>", " ", self.client.get(url).text).replace("&#39;", "'")
        return " ".join(text.split())

    def game_of(self, content):
        return self.upload(content).json["sheets"][0].partition("/sheets/")[0]

    def edit(self, game, op, **fields):
        """Which must be accepted. Gives the edits that undo it."""
        reply = self.client.post(f"{game}/edits", json=[{"op": op, **fields}])
        assert reply.status_code == 200, reply.json
        return reply.json["undo"]

    def table(self, event, round_number, number):
        """Opens it, and gives its game's address."""
        return self.client.post(
            f"{event}/tables", data={"table": table_name(event, round_number, number)}
        ).location

    def plan(self, event, op, round_number, **fields):
        reply = self.client.post(f"{event}/plan", data={"op": op, "round": round_number, **fields})
        assert reply.status_code == 303, reply.json


def table_name(event, round_number, number):
    return f"{event.rpartition('/')[2]}-{round_number}-{number}"


def _keyed(key):
    return {"Idempotency-Key": key} if key else {}
