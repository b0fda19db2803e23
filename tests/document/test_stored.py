"""What was stored opens whole, and what is damaged is refused."""

import json
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sikwu.api.document import answer
from sikwu.api.document.actions import ACTIONS
from sikwu.api.document.actions.memory import MOST_EXAMPLES
from sikwu.scoring import InputError
from sikwu.vision.perceive import memory

# What the page of commit 91f9ffc stored and showed, after five hands under two systems.
FORMAT_1 = json.loads(Path(__file__).with_name("format-1.json").read_text("utf-8"))
OLD = {name: FORMAT_1["stored"][f"sikwu.{name}"] for name in ("game", "settings")}


def test_format_1_opens_whole(page):
    game = page.do("migrate", **OLD).view["game"]
    assert page.balances == [*map(float, FORMAT_1["balances"])]
    assert (
        f"{game['round'].title()} round · {game['players'][page.dealer]['name']} deals" == FORMAT_1["table"]
    )
    assert page.view["undo"] is None
    recorded, hands = (
        json.loads(OLD["game"])["results"],
        [one for one in page.entries if one["kind"] != "rules"],
    )
    assert [(one["hand"], one["total"]) for one in hands] == [
        (one.get("hand"), one.get("total")) for one in recorded
    ]
    assert page.state["settings"]["house"] == json.loads(OLD["settings"])["house"]
    assert page.do("correct", entry=1).facts(source=1).total == 6


def summary(game):
    people = [one["id"] for one in game["players"]]
    rows = [
        [one["kind"], one["total"], [one["changes"].get(person, 0) for person in people]]
        for one in game["entries"]
        if one["kind"] != "rules"
    ]
    table = {"seated": [*map(people.index, game["seated"])], "round": game["round"], "streak": game["streak"]}
    return {"balances": [one["balance"] for one in game["players"]], **table, "rows": rows}


@pytest.fixture
def old():
    """What commits 22fe0df and 7c5a8c0 both stored and showed: three games, an open hand and a correction."""
    return json.loads(Path(__file__).with_name("format-2.json").read_text("utf-8"))


@pytest.mark.parametrize("how", ["stored", "as a file"])
def test_format_2_opens_whole(new_page, old, how):
    page = (
        new_page(document=old["document"])
        if how == "stored"
        else new_page().do("load", document=old["document"])
    )
    page.blobs = old["blobs"]
    games = [page.past(0), page.past(1), page.view["game"]]
    assert [*map(summary, games)] == old["shown"]
    by_hand = [
        (place, one["number"])
        for place in range(3)
        for one in games[place]["entries"]
        if one["is_set_by_hand"]
    ]
    assert by_hand == [(2, 1)]
    assert (page.view["form"]["number"], page.total, page.do("go_back").total) == (3, 6, old["open_total"])
    assert page.in_force == {
        "rules": "hong-kong",
        "flowers": False,
        "stake": 2,
        "min_fan": 1,
        "multiple_winners": True,
    }
    assert page.state["settings"]["house"]["classical"] == {"going_out": 30, "flowers": False}


def test_format_2_keeps_its_steps_of_undo(new_page, old):
    page = new_page(document=old["document"])
    for _ in old["document"]["undo"]:
        page.do("undo")
    assert (summary(page.view["game"]), page.view["redo"]) == (old["before_the_draw"], "draw")


def test_a_format_2_file_merges_with_the_game_that_went_on_from_it(new_page, old):
    page = new_page(document=old["document"]).do("go_back").do("record")
    before = page.document
    assert page.do("load", document=old["document"]).state["game"] == before["state"]["game"]
    assert len(page.view["past"]) == 2


def test_a_format_1_game_past_its_length_goes_on(page):
    results = [{"result": {"winner": None}, "rules": "guangdong"}] * 9
    page.do("migrate", game=json.dumps({"format": 1, "players": [*"ABCD"], "results": results}))
    assert not page.view["game"]["is_over"]
    assert not any(one["is_past_end"] for one in page.entries)


def test_a_file_ends_no_game_and_changes_neither_its_rules_nor_the_open_hand(game, new_page):
    other = new_page().option("stake", "5").do("learn", examples=[{"crop": f"blob-{0:016}", "tile": "1m"}])
    game.win(1, 0, 3).photo("234567m55z999m777z").facts(winner=1, source=0).load(other)
    game.load(other.do("start", names=[*"WXYZ"]).do("draw").photo("123m"))
    [past] = game.view["past"]
    assert (len(game.view["memory"]), [one["name"] for one in past["players"]]) == (1, [*"WXYZ"])
    assert (game.do("record").balances, game.past(0)["is_over"]) == ([-32, 32, 0, 0], False)


def test_a_new_phone_takes_all_of_a_file(game, new_page):
    game.win(1, 0, 3).do("start", names=[*"WXYZ"]).option("stake", "2").do("draw").photo("123m")
    assert new_page().load(game).state == game.state


def test_of_two_copies_of_a_game_the_fuller_is_kept_and_diverged_ones_both(game):
    earlier, later = game.win(1, 0, 3).copy(), game.copy().win(2, 3, 4)
    assert (game.load(later).load(earlier).balances, game.view["past"]) == ([-8, 8, 16, -16], [])
    game.do("draw").load(earlier.win(3, 0, 5)).load(earlier)
    assert (game.balances, len(game.view["past"])) == ([-8, 8, 16, -16], 1)
    game.load(earlier.do("draw").do("start", names=[*"WXYZ"]))
    assert (len(game.view["past"]), game.past(0)["hands"]) == (1, 3)


@pytest.mark.parametrize("slip", ["deleted", "corrected"])
def test_a_file_restores_a_hand_that_was_since_deleted_or_corrected(game, new_page, slip):
    saved = game.win(1, 0, 3).win(2, 3, 4).copy()
    game.do("delete", entry=1) if slip == "deleted" else game.do("correct", entry=1).do("draw")
    notices = [game.attempt("load", document=saved.document)["notice"] for _ in range(2)]
    assert (notices, game.balances) == (["loaded.copy", "loaded.noGame"], [-8, 8, 0, 0])
    [listed] = game.view["past"]
    results = [one["result"] for one in listed["players"]]
    assert (listed["system"], listed["hands"], results) == ("hong-kong", 2, saved.balances)
    assert new_page().load(game).state == game.state
    assert game.do("reopen_game", blob=listed["blob"]).balances == [-8, 8, 16, -16]


@pytest.mark.parametrize("is_past", [False, True])
def test_a_later_copy_does_not_erase_the_hand_that_it_deleted(game, is_past):
    later = game.win(1, 0, 3).win(2, 3, 4).copy().do("delete", entry=1)
    if is_past:
        game.do("start", names=[*"WXYZ"])
    notice = game.attempt("load", document=later.document)["notice"]
    hands = [one["hands"] for one in (*game.view["past"], game.view["game"])]
    assert (notice, hands) == (("loaded.past", [2, 1, 0]) if is_past else ("loaded.game", [2, 1]))


def test_loading_says_which_of_a_files_rules_and_hand_were_not_taken(new_page):
    file = new_page().option("stake", "2").facts(total="3").document

    def left_out(page):
        return page.attempt("load", document=file)["left_out"]

    assert left_out(blank := new_page()) == left_out(blank) == []
    assert left_out(new_page().option("stake", "5")) == ["leftOut.rules"]
    assert left_out(new_page().facts(total="4")) == ["leftOut.hand"]
    assert left_out(new_page().do("start", names=[*"ABCD"])) == ["leftOut.hand"]
    file = new_page().do("set_system", system="riichi").document
    assert left_out(new_page().do("set_system", system="taiwan")) == ["leftOut.rules"]


def test_loading_keeps_the_correction_of_a_game_that_is_over(game, new_page):
    other = new_page().do("start", names=[*"WXYZ"]).do("draw")
    game.win(1, 0, 3).do("end").do("correct", entry=0).facts(total="4").load(other)
    assert (game.do("record").balances, len(game.view["past"])) == ([-16, 16, 0, 0], 1)


def test_a_file_whose_hand_is_not_notation_keeps_its_amounts(new_page, old):
    old["document"]["state"]["game"]["entries"][1]["hand"] = '=1+1,"x'
    page = new_page().do("load", document=old["document"])
    assert (summary(page.view["game"]), page.refusal("correct", entry=1)) == (old["shown"][2], "bad_notation")


def test_a_damaged_file_is_refused(game, old):
    old["document"]["state"]["game"]["entries"][0]["changes"][1] = "9"
    assert game.refusal("load", document=old["document"]) == "not_our_file"
    assert game.refusal("load", document={"format": 4}) == "later_file"


@pytest.mark.parametrize("error", [TypeError, KeyError, AttributeError])
@pytest.mark.parametrize("where", ["facts.infer", "saved.replay", "actions.loading.remember"])
def test_a_bug_is_never_reported_as_bad_input(game, monkeypatch, error, where):
    def broken(*_):
        raise error

    monkeypatch.setattr(f"sikwu.api.document.{where}", broken)
    with pytest.raises(error):
        game.attempt("load", document=game.document)


def test_the_pages_types_are_current():
    script = runpy.run_path(str(Path(__file__).with_name("typescript.py")))
    assert script["PATH"].read_text("utf-8") == script["declarations"](), "Run tests/document/typescript.py."


def test_settled_doubts_never_crowd_out_a_lesson(page):
    taught = {"crop": f"blob-{'f' * 16}", "tile": "1f", "lesson": True}
    page.do("learn", examples=[taught])
    page.do("learn", examples=[{"crop": f"blob-{number:016}", "tile": "1m"} for number in range(299)])
    page.photo("234567m55z999m777z", ("face", [0], [])).do("settle", doubts=[0])
    assert (page.view["memory"][0], page.view["memory"][-1]["tile"]) == (taught, "2m")


def test_the_memory_never_outgrows_its_file(page):
    assert MOST_EXAMPLES == memory.MOST_EXAMPLES
    for start in (0, 200):
        page.do("learn", examples=[{"crop": f"blob-{start + one:016}", "tile": "1f"} for one in range(200)])
    assert [int(page.view["memory"][end]["crop"][5:]) for end in (0, -1)] == [100, 399]


@pytest.fixture(scope="module")
def busy(new_page):
    page = new_page().do("start", names=[*"ABCD"]).win(1, 0, 3)
    page.do("change_seats", seated=[*page.people[:3], "E"]).facts(winner=1, extra_fan=1)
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


@settings(max_examples=400)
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


def test_the_document_needs_only_cattrs_beside_the_standard_library():
    code = "import sys; known = {*sys.modules}; import sikwu.api.document; print(*{*sys.modules} - known)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert {name.split(".")[0] for name in loaded} - sys.stdlib_module_names == {
        "sikwu",
        "cattrs",
        "attrs",
        "attr",
        "typing_extensions",
    }
