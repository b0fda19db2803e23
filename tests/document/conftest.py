import json

import pytest

from sikwu.api.document import answer
from sikwu.api.document.format import blob_id


class Page:
    """Keeps a document and its blobs, as the phone does, and speaks only JSON."""

    def __init__(self, reading_of, host=None):
        self._reading_of, self.host, self.document, self.blobs = reading_of, host, None, {}
        self.send(None)

    @property
    def state(self):
        return self.document["state"]

    def ask(self, action, **more):
        return json.loads(
            answer(json.dumps({"document": self.document, "action": action, **more}), self.host)
        )

    def send(self, action, **more):
        reply = self.ask(action, **more)
        self.document, self.view = reply["document"], reply["view"]
        self.blobs |= reply["blobs"]
        return reply

    def attempt(self, name, **fields):
        needed = {fields["blob"]: self.blobs[fields["blob"]]} if name == "reopen_game" else {}
        return self.send({"do": name, "revision": self.view["revision"], **fields}, blobs=needed)

    def do(self, name, **fields):
        reply = self.attempt(name, **fields)
        assert reply["outcome"] == "done", reply["problem"]
        return self

    def refusal(self, name, **fields):
        before, reply = self.document, self.attempt(name, **fields)
        assert (reply["outcome"], self.document) == ("refused", before)
        return reply["problem"]["code"]

    def seen(self, hand, *doubts, **more):
        reading = self._reading_of(hand, *doubts, **more)
        return {
            "reading": reading,
            "crops": [blob_id(f"{hand} {place}") for place in range(len(reading["tiles"]))],
        }

    def photo(self, hand, *doubts, **more):
        return self.do("photo", **self.seen(hand, *doubts, **more))

    def facts(self, **facts):
        for fact, value in facts.items():
            self.do("set_fact", fact=fact, value=value)
        return self

    def option(self, option, value):
        return self.do("set_option", system=self.view["rules"]["system"], option=option, value=value)

    def win(self, winner, source, total):
        return self.facts(winner=winner, source=source, total=str(total)).do("record")

    def tile(self, code, place=None):
        """The id of a tile of this face: the first, or the one at this place in the photo."""
        held = self.state["hand"]["tiles"]
        return next(one["id"] for one in held if one["code"] == code and place in (None, one.get("seen")))

    @property
    def total(self):
        return self.view["result"]["total"]

    @property
    def needs(self):
        return self.view["result"]["needs"]

    @property
    def balances(self):
        return [player["balance"] for player in self.view["game"]["players"]]


@pytest.fixture(scope="session")
def new_page(reading_of):
    return lambda host=None: Page(reading_of, host)


@pytest.fixture
def page(new_page):
    return new_page().option("flowers", False)


@pytest.fixture
def game(page):
    return page.do("start", names=[*"ABCD"])
