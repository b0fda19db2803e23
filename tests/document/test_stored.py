"""What was stored opens whole, and what is damaged is refused."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sikwu.api.document import answer
from sikwu.api.document.actions import ACTIONS, storage
from sikwu.scoring import InputError
from sikwu.vision import memory

# What the page of commit 91f9ffc stored and showed, after five hands under two systems.
FORMAT_1 = json.loads(Path(__file__).with_name("format-1.json").read_text("utf-8"))
OLD = {name: FORMAT_1["stored"][f"sikwu.{name}"] for name in ("game", "settings")}


def test_format_1_opens_whole(page):
    game = page.do("migrate", **OLD).view["game"]
    assert page.balances == [*map(float, FORMAT_1["balances"])]
    assert (
        f"{game['round'].title()} round · {game['players'][game['seated'][0]]['name']} deals"
        == FORMAT_1["table"]
    )
    assert page.view["undo"] is None
    recorded = json.loads(OLD["game"])["results"]
    assert [(one.get("hand"), one.get("total")) for one in game["entries"]] == [
        (one.get("hand"), one.get("total")) for one in recorded
    ]
    assert page.state["settings"]["house"] == json.loads(OLD["settings"])["house"]
    assert page.do("correct", entry=1).facts(source=1).total == 6


def test_a_format_1_game_past_its_length_goes_on(page):
    results = [{"result": {"winner": None}, "rules": "guangdong"}] * 9
    page.do("migrate", game=json.dumps({"format": 1, "players": [*"ABCD"], "results": results}))
    assert not page.view["game"]["is_over"]


def test_loading_a_file_loses_no_game(game, new_page):
    saved = game.win(1, 0, 3).document
    other = new_page().do("start", names=[*"WXYZ"]).do("draw").do("load", document=saved)
    assert (other.balances, [one["names"] for one in other.view["past"]]) == ([-8, 8, 0, 0], [[*"WXYZ"]])
    assert game.do("load", document=other.do("draw").document).view["past"] == other.view["past"]
    assert len(game.do("load", document=saved).view["past"]) == 2


def test_a_file_whose_money_does_not_add_up_is_refused(game):
    saved = json.loads(json.dumps(game.win(1, 0, 3).document))
    saved["state"]["game"]["entries"][0]["changes"][1] = "9"
    assert game.refusal("load", document=saved) == "not_our_file"
    assert game.refusal("load", document={"format": 3}) == "later_file"


def test_the_memory_never_outgrows_its_file(page):
    assert storage.MOST_EXAMPLES == memory.MOST_EXAMPLES
    for start in (0, 200):
        page.do("learn", examples=[{"crop": f"blob-{start + one:016}", "tile": "1f"} for one in range(200)])
    assert [int(page.view["memory"][end]["crop"][5:]) for end in (0, -1)] == [100, 399]


@pytest.fixture(scope="module")
def busy(new_page):
    page = new_page().do("start", names=[*"ABCD"]).win(1, 0, 3).do("change_seats", seated=[0, 1, 2, "E"])
    return page.photo(
        "234m55z999m [777z] (xxxx)", ("face", [0], []), ("melds", [8], ["234999m55777z (xxxx)"])
    )


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from places(inner, (*path, key))


WRONG = st.sampled_from(
    [None, True, 0, 7, -1, 10**30, 2.5, float("nan"), "", "x", "1m", "\ud83d", [], [7], {}, {"a": 7}]
)


@given(data=st.data())
def test_a_damaged_request_is_answered_or_refused_but_never_crashes(busy, data):
    name = data.draw(st.sampled_from([*ACTIONS, "undo"]))
    names = [*ACTIONS[name].run.__annotations__][1:-1] if name in ACTIONS else []
    action = {"do": name, "revision": busy.view["revision"]} | {field: data.draw(WRONG) for field in names}
    request = holder = json.loads(json.dumps({"document": busy.document, "action": action}))
    *path, last = data.draw(st.sampled_from([*places(request)][1:]))
    for key in path:
        holder = holder[key]
    holder[last] = data.draw(WRONG)
    try:
        reply = json.loads(answer(json.dumps(request)))
    except InputError as error:
        assert error.code in ("bad_request", "bad_document", "bad_action", "later_format")
    else:
        assert json.loads(answer(json.dumps({"document": reply["document"]})))["view"] == reply["view"]


def test_the_document_needs_only_the_standard_library():
    code = "import sys; known = {*sys.modules}; import sikwu.api.document; print(*{*sys.modules} - known)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert {name.split(".")[0] for name in loaded} - sys.stdlib_module_names == {"sikwu"}
