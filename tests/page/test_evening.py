"""A game, and each way in which the page could lose or miscount money."""

import csv
import io
import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

HALF_FLUSH = "234567m55z999m777z"
FORMAT_1 = json.loads((Path(__file__).parents[1] / "document" / "format-1.json").read_text("utf-8"))


def won(winner, source, total):
    facts = [("set_fact", {"fact": "seat", "value": winner}), ("set_source", {"source": source})]
    return [*facts, ("set_total", {"text": str(total)}), "record"]


@pytest.fixture
def game(phone):
    phone.start_game()
    phone.tap("tab-game")
    return phone


def test_an_evening_from_names_to_the_settlement(phone):
    phone.act(("set_option", {"system": "hong-kong", "option": "flowers", "value": False}))
    phone.tap("tab-game")
    for place, name in enumerate(["<b>=1+1", "=1+1", "阿明", " 阿 明"]):
        phone[f"name-{place}"].fill(name)
    phone.tap("start")
    expect(phone.page.locator('[data-part="name-3"] .message')).to_have_text("Another player has this name.")
    phone["name-3"].fill("007")
    phone.tap("start", "winner-0", "source-wall", "fan-6", "record")
    expect(phone.part("table")).to_have_text("East round · <b>=1+1 deals · Streak 1")
    phone.enter(HALF_FLUSH)
    phone.tap("winner-2", "source-1", "record", "draw")
    phone.balances_are("+48", "-40", "+8", "-16")
    rows = list(csv.reader(io.StringIO(phone.download("export").decode("utf-8-sig"))))
    assert rows[0][-4:] == ["<b>=1+1", "'=1+1", "阿明", "'007"]
    assert rows[2][2:7] == ["East 1", "<b>=1+1", "阿明", "'=1+1", "234567999m55777z"]
    assert rows[2][8:] == ["5", "0", "-24", "24", "0"]
    phone.tap("false-win", "offender-2")
    phone["penalty"].fill("2")
    phone.tap("save", "seats")
    phone["seat-0"].select_option("-1")
    phone["newcomer-0"].fill("Eve")
    phone.tap("save", "adjust")
    phone["amount-4"].fill("5")
    phone["amount-0"].fill("5")
    phone.tap("save")
    expect(phone.part("error")).to_have_text("These add up to 10, not 0.")
    phone.tap("sign-0", "save", "rename")
    phone["name-3"].fill("Dee")
    phone.tap("save", "end")
    phone.balances_are("+45", "-38", "+2", "-14", "+5")
    phone.tap("share")
    assert "=1+1 pays <b>=1+1 38" in phone.part("summary").input_value()
    phone.tap("done", "new-game", "start")
    phone.reload()
    phone.tap("tab-game", "page-past", "past-0")
    expect(phone.lines("transfers")).to_have_count(4)
    phone.tap("reopen")
    phone.balances_are("+45", "-38", "+2", "-14", "+5")


def test_a_past_hand_is_corrected_or_deleted_while_another_is_open(game):
    game.act(*won(1, 0, 3), *won(2, 3, 4))
    game.enter(HALF_FLUSH)
    game.tap("tab-game", "entry-0", "correct", "winner-0", "source-1", "record")
    game.balances_are("+8", "-8", "+16", "-16")
    expect(game.part("table")).to_have_text("East round · =1+1 deals")
    game.tap("entry-1", "delete", "score-hand")
    game.total_is(5)
    game.tap("undo", "tab-game")
    game.balances_are("+8", "-8", "+16", "-16")


def test_a_correction_first_shows_the_later_hands_that_it_moves(game):
    game.act(*won(1, 0, 3))
    game.photograph("234567m55z999m [111z]")
    game.tap("winner-1", "source-2", "record", "entry-0", "correct", "winner-0", "source-1", "record")
    why = "Hand 25 fan → 4 fanThe seat winds change, with <b>=1+1 as dealer."
    expect(game.lines("moves")).to_have_text([f"{why}Was: =1+1 +24阿明 -24Becomes: =1+1 +16阿明 -16"])
    game.tap("confirm")
    game.balances_are("+8", "+8", "-16", "0")
    game.tap("undo")
    game.balances_are("-8", "+32", "-24", "0")


def test_a_stake_is_entered_when_settling_up(phone):
    phone.act(("set_system", {"system": "riichi"}), ("start", {"names": [*"ABCD"]}), *won(1, 0, 5))
    phone.tap("tab-rules", "preset-ema")
    expect(phone.part("notice")).to_contain_text("the whole game so far")
    phone.tap("notice-undo", "tab-game", "end", "tab-rules")
    expect(phone.page.get_by_text("a change is for the next one")).to_be_visible()
    phone.fill("stake", "10")
    phone.tap("tab-game")
    expect(phone.lines("changed-rules")).to_have_text(["Stake for 1,000 points: 1 → 10"])
    phone.tap("take-rules")
    expect(phone.part("balances")).to_contain_text("Result +430")


def test_three_players_play_for_points(phone):
    phone.tap("tab-rules", "system-riichi", "tab-game")
    for place, name in enumerate("ABC"):
        phone[f"name-{place}"].fill(name)
    phone.tap("start")
    expect(phone.part("error")).to_contain_text("three players")
    phone.tap("players-3", "start", "riichi_players-1", "draw", "save")
    expect(phone.part("pot")).to_have_text("Pot: 1,000")
    expect(phone.part("table")).to_contain_text("Honba 1")
    phone.enter("234067p23467888s")
    phone.tap("winner-2", "source-0", "details", "riichi-false", "dora_indicators-0", "pick-1p")
    phone.tap("norths-0", "winning_tile-2s", "done")
    phone.total_is(4)  # pinfu, all simples, a dora and a red five
    phone.tap("record")
    expect(phone.lines("history").first).to_contain_text("C won from A · Honba 1 · Deposits 1")
    expect(phone.part("pot")).to_have_count(0)


def test_a_correction_is_plain_to_see_and_takes_no_new_photo_unasked(game):
    game.act(*won(1, 0, 3))
    game.tap("entry-0", "correct", "fan-5", "record", "undo")
    expect(game.part("notice")).to_contain_text("correcting a past hand")
    expect(game.part("past-hand")).to_contain_text("Correcting hand 1")
    game.tap("tab-score")
    expect(game["record"]).to_have_text("Save hand 1")
    game.photograph(HALF_FLUSH)
    game.tap("for-next")
    game.tap("winner-2", "source-3", "tab-game", "end", "to-unrecorded", "record", "false-win", "offender-2")
    game["penalty"].fill("50")
    game.tap("save", "entry-2", "correct", "offender-1", "save")
    game.balances_are("+42", "-142", "+74", "+26")


def test_ending_asks_about_a_correction_and_then_the_hand_behind_it(game):
    game.act(*won(1, 0, 3), *won(2, 3, 4)[:-1], ("correct", {"event": 0}))
    game.tap("end", "drop-hand")
    expect(game.page.locator("dialog")).to_contain_text("4 fan")
    game.tap("drop-hand")
    expect(game.part("table")).to_contain_text("Game over")


def test_back_closes_a_sheet_and_otherwise_leaves(game):
    game.tap("adjust")
    game.page.evaluate("history.back()")
    expect(game.page.locator("dialog")).to_be_hidden()
    game.tap("rename", "done")
    game.page.evaluate("history.back()")
    game.page.wait_for_url("about:blank")


def test_five_balances_each_keep_to_one_line(game):
    game.page.set_viewport_size({"width": 390, "height": 740})
    game.act(("change_seats", {"seated": [1, 2, 3, "Eve"]}), ("false_win", {"person": 1, "amount": "3840.5"}))
    fits = "(all) => all.map((one) => one.offsetHeight < 32 && one.offsetWidth <= one.parentNode.clientWidth)"
    assert game.page.locator(".balance").evaluate_all(fits) == [True] * 5


def double_tap(phone, key):
    """The second tap comes once the first is done, on whatever is then under the finger."""
    phone[key].scroll_into_view_if_needed()
    phone.page.evaluate(
        """async (control) => {
          const { x, y, width, height } = control.getBoundingClientRect();
          const [clientX, clientY] = [x + width / 2, y + height / 2];
          const where = { bubbles: true, cancelable: true, detail: 1, clientX, clientY };
          const taps = [1, 2].map(() => new PointerEvent("click", where));
          document.body.click();
          control.dispatchEvent(taps[0]);
          do await new Promise((later) => setTimeout(later, 10)); while ("busy" in document.body.dataset);
          document.elementFromPoint(clientX, clientY).dispatchEvent(taps[1]);
        }""",
        phone[key].element_handle(),
    )
    phone.rest()


def test_a_double_tap_has_one_effect(game):
    game.tap("winner-1", "source-0", "fan-3")
    for key in ("record", "draw", "undo", "redo"):
        before = game.stored()["revision"]
        double_tap(game, key)
        assert game.stored()["revision"] == before + 1
    expect(game.lines("history")).to_have_count(2)
    game.photograph(HALF_FLUSH)
    game.tap("tile-0")
    before = game.stored()["revision"]
    double_tap(game, "pick-5s")
    assert game.stored()["revision"] == before + 1
    expect(game.page.locator("dialog")).to_be_hidden()
    game.tap("enter")
    double_tap(game, "pick-5s")
    expect(game.part("entered").locator(".tile")).to_have_count(2)


def test_a_second_tap_on_a_slow_server_has_no_effect(game):
    with game.held_back():
        game.tap("draw", wait=False)
        game.page.evaluate("document.body.click()")
        game["draw"].dispatch_event("click")
    expect(game.lines("history")).to_have_count(1)


def test_an_open_hand_is_kept_or_can_be_had_back(phone):
    phone.photograph(HALF_FLUSH)
    phone.reload()
    phone.start_game()
    phone.total_is(5)
    phone.tap("enter", "done", "undo")
    phone.total_is(5)
    expect(phone.part("notice")).to_contain_text("Undone: starting a new hand")


def test_two_tabs_keep_one_game(game, visit):
    other = visit(beside=game)
    other.tap("tab-game", "winner-1", "source-0", "fan-3", "record")
    game.balances_are("-8", "+8", "0", "0")
    with game.held_back():
        game.tap("draw", wait=False)
        other.tap("draw")
    expect(game.part("notice")).to_contain_text("Another tab")
    for tab in (game, other):
        expect(tab.lines("history")).to_have_count(2)


def test_recording_while_the_server_is_away(game, hands):
    game.tap("winner-1", "source-0", "fan-3")
    game.page.route("**/page/*", lambda route: route.abort())
    game.tap("record")
    expect(game.part("error")).to_contain_text("cannot be reached")
    expect(game.part("error")).to_be_in_viewport()
    game.choose(hands / "lime-16.jpg")
    expect(game["retry-photo"]).to_be_visible()
    game.page.unroute("**/page/*")
    game.tap("retry", "tab-score", "retry-photo")
    expect(game.page.locator("[data-tile]").first).to_be_visible()
    game.tap("tab-game")
    game.balances_are("-8", "+8", "0", "0")


def test_recording_while_storage_is_full(game):
    game.tap("winner-1", "source-0", "fan-3")
    game.page.evaluate(
        """() => {
          window.put = IDBObjectStore.prototype.put;
          IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); };
        }"""
    )
    game.tap("record")
    expect(game.part("error")).to_contain_text("may be full")
    expect(game.part("error")).to_be_in_viewport()
    game.balances_are("0", "0", "0", "0")
    game.page.evaluate("() => { IDBObjectStore.prototype.put = put; }")
    game.tap("retry")
    game.balances_are("-8", "+8", "0", "0")


def test_a_browser_that_allows_no_storage_says_so_and_works(visit):
    phone = visit(
        script="IDBFactory.prototype.open = () => { throw new DOMException('', 'SecurityError'); };"
    )
    phone.enter(HALF_FLUSH)
    phone.total_is(5)
    expect(phone.page.locator("main")).to_contain_text("will not save")


def test_only_the_amounts_on_the_screen_can_be_recorded(game):
    game.tap("winner-1", "source-0", "fan-3")
    with game.held_back():
        game.tap("winner-2", wait=False)
        expect(game["record"]).to_be_disabled()
        game["record"].dispatch_event("click")
    expect(game.part("changes")).to_have_text("阿明 +8<b>=1+1 -8")
    game.tap("record")
    game.balances_are("-8", "0", "+8", "0")


def test_the_last_view_shows_before_the_server_answers(game):
    game.act(*won(1, 0, 3))
    game.page.add_init_script("XMLHttpRequest.prototype.send = () => {}")
    game.page.reload()
    expect(game.part("context")).to_contain_text("=1+1 deals")


def test_everything_moves_to_another_phone_as_a_file(game, visit, tmp_path):
    game.act(*won(1, 0, 3), ("start", {"names": [*"ABCD"]}), *won(0, "wall", 4))
    game.photograph(HALF_FLUSH, ("face", [0], []))
    game.tap("doubt-0-2m", "tab-rules")
    saved, other = game.download("save-all"), visit()
    other.tap("tab-rules")
    other.choose(__file__, "#load")
    expect(other.page.locator('[data-part="data"] .message')).to_contain_text("not a file from")
    (tmp_path / "a.json").write_bytes(b"\xef\xbb\xbf" + saved)
    other.choose(tmp_path / "a.json", "#load")
    expect(other.part("notice")).to_contain_text("loaded")
    assert other.stored()["state"] == game.stored()["state"]
    other.tap("memory")
    expect(other.part("memory").locator("img.crop")).to_have_count(1)
    other.tap("done", "tab-game", "page-past", "past-0")
    expect(other.lines("transfers")).to_have_text(["<b>=1+1 pays =1+18"])


def test_what_format_1_stored_opens_once_and_is_left_as_it_was(visit):
    phone = visit(stored=FORMAT_1["stored"])
    phone.tap("tab-game")
    phone.balances_are(*FORMAT_1["balances"])
    phone.tap("draw")
    phone.reload()
    assert (
        len(phone.stored()["state"]["game"]["events"]) == FORMAT_1["hands"] + 3
    )  # its start, and a change of system
    assert phone.page.evaluate("({ ...localStorage })") == FORMAT_1["stored"]


def test_what_format_2_stored_opens_whole(phone):
    old = json.loads((Path(__file__).parents[1] / "document" / "format-2.json").read_text("utf-8"))
    phone.page.evaluate(
        """async ({ document, blobs }) => {
          const { kept, replace } = await import("./page/store.js");
          const record = { document: JSON.stringify(document), revision: document.revision };
          await replace(await kept(), { ...record, view: { memory: [] } }, blobs);
        }""",
        old,
    )
    phone.reload()
    phone.tap("tab-game")
    phone.balances_are(*(f"{balance:+}" for balance in old["shown"][2]["balances"]))
    phone.tap("back")  # it was stored with a correction open
    phone.tap("page-past", "past-0", "reopen")
    phone.balances_are(*(f"{balance:+}" for balance in old["shown"][0]["balances"]))


def test_what_cannot_be_read_is_never_deleted(visit):
    phone = visit(stored={"sikwu.game": '{"format": 9}'})
    expect(phone.page.get_by_role("alert")).to_contain_text("not deleted")
    phone.page.evaluate(
        """async () => {
          const { kept, replace } = await import("./page/store.js");
          const record = await kept();
          await replace(record, { ...record, document: '{"format":9}', view: { of: "a later release" } }, {});
        }"""
    )
    phone.reload()
    expect(phone.part("error")).to_contain_text("later release")
    assert phone.stored() == {"format": 9}
    assert json.loads(phone.download("rescue"))["document"]["format"] == 9
    with phone.page.expect_navigation():
        phone["afresh"].click()
    expect(phone.part("context")).to_have_text("Hong Kong")
