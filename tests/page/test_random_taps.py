"""Two tabs are tapped at random. What they store must follow by `apply`, and what they show by `view`."""

import json
from collections import defaultdict
from pathlib import Path

import pytest

from sikwu.api.document import answer, new_document

MONKEY = Path(__file__).with_name("monkey.js").read_text("utf-8").partition("\n")[2]
PHOTOS = [
    ("234567m55z999m777z",),
    ("222m55z111p [9999m] (7777z)", ("face", [0], ["3m"])),
    ("234567m55z999m777z", ("melds", [11, 12, 13], ["234567999m55z [777z]"])),
]


def numbers(texts):
    return [float(text.replace(",", "")) for text in texts]


@pytest.mark.parametrize(("seed", "system"), [(1, "hong-kong"), (2, "guangdong"), (3, "classical")])
def test_random_taps(phone, visit, reading_of, seed, system):
    phone.act(("set_system", {"system": system}))
    phone.start_game()
    tabs, shown = [phone, visit(beside=phone)], []
    readings = [reading_of(*photo) for photo in PHOTOS]
    seen = [{"reading": one, "crops": [None] * len(one["tiles"]), "blobs": {}} for one in readings]
    for turn in range(2):
        for number, tab in enumerate(tabs):
            plan = {
                "seed": 7919 * (100 * seed + 10 * turn + number),
                "taps": 20 if number else 100,
                "seen": seen,
            }
            tab.page.evaluate(f"(plan) => {{ window.tapping = ({MONKEY})(plan); }}", plan)
        shown += [one for tab in tabs for one in tab.page.evaluate("tapping")]
        tabs[turn % 2].reload()  # with actions still on their way
    for tab in tabs:
        tab.reload()

    # Each request carries the document that was stored when it was sent.
    stored, followers = {}, defaultdict(list)
    for request in {request for tab in tabs for request in tab.requests()}:
        document = json.loads(request)["document"] or new_document()
        assert stored.setdefault(document["revision"], document) == document
        followers[document["revision"]].append(json.loads(answer(request))["document"])
    revisions = sorted(stored)
    assert revisions == [*range(phone.stored()["revision"] + 1)]
    assert len(revisions) > 4
    for revision in revisions[1:]:
        assert stored[revision] in followers[revision - 1]

    views = {one: json.loads(answer(json.dumps({"document": stored[one]})))["view"] for one in stored}
    for screen in shown:
        game, result = (views[screen["revision"]][part] for part in ("game", "result"))
        assert numbers(screen["total"]) in ([], [result["total"]])
        assert numbers(screen["changes"]) in ([], [one["amount"] for one in result["changes"]])
        assert not screen["balances"] or numbers(screen["balances"]) == [
            one["balance"] for one in game["players"]
        ]
        assert sum(numbers(screen["balances"])) == pytest.approx(0)
