"""Past hands, and the ways in which a correction or an ending could lose what was agreed."""

import pytest

from sikwu.scoring import house_rules

HALF_FLUSH = "234567m55z999m777z"


def entries(page):
    return page.view["game"]["entries"]


@pytest.mark.parametrize("is_undone", [True, False])
def test_the_next_hands_photo_never_lands_in_a_past_hand(game, is_undone):
    game.win(1, 0, 3).win(2, 3, 4).do("correct", entry=0).facts(total="5")
    if is_undone:
        assert game.do("record").do("undo").view["redo"] == "correction"
    assert (game.view["form"]["entry"], game.view["form"]["number"]) == (0, 1)
    game.photo(HALF_FLUSH).facts(winner=0, source=1).do("record")
    assert [entry["total"] for entry in entries(game)] == [3, 4, 5]


def test_tiles_are_a_past_hands_only_if_they_name_it(game):
    game.win(1, 0, 3).do("correct", entry=0)
    assert game.do("new_hand").view["form"]["entry"] is None
    assert game.refusal("new_hand", entry=0) == "gone"
    game.do("undo").do("new_hand", entry=0).do("add_tile", code="1m").do("take_back")
    game.do("photo", entry=0, **game.seen(HALF_FLUSH)).facts(winner=1, source=0).do("record")
    assert [entry["total"] for entry in entries(game)] == [5]


def test_a_false_win_is_corrected_with_its_own_amount(game):
    game.do("false_win", person=2, amount="50").photo(HALF_FLUSH)
    game.do("false_win", person=1, amount=str(entries(game)[0]["penalty"]), entry=0)
    assert (game.balances, game.view["undo"], game.total) == ([50, -150, 50, 50], "correction", 5)


def test_a_false_wins_amount_leaves_out_its_kongs(game):
    game.do("set_system", system="guangdong").do("note_kong", kong={"player": 1, "feed": 0})
    assert entries(game.do("false_win", person=2, amount="5"))[0]["penalty"] == 5
    assert game.do("false_win", person=3, amount="5", entry=0).balances == [2, 8, 5, -15]


@pytest.mark.parametrize("has_tiles", [True, False])
def test_a_win_keeps_the_amounts_agreed_until_who_pays_changes(game, has_tiles):
    (game.photo(HALF_FLUSH) if has_tiles else game.facts(total="5")).facts(winner=1, source=0).do("record")
    game.do("adjust", amounts=["-20", "20", "", ""], entry=0).do("correct", entry=0)
    assert [one["amount"] for one in game.view["result"]["changes"]] == [20, -20]
    assert game.do("record").balances == [-20, 20, 0, 0]
    assert game.do("correct", entry=0).facts(source=2).do("record").balances == [0, 24, -24, 0]


def test_a_draw_and_a_false_win_keep_the_amounts_agreed(game):
    game.do("draw").do("false_win", person=0, amount="5")
    game.do("adjust", amounts=["1", "-1", "", ""], entry=0).do(
        "adjust", amounts=["-9", "4", "3", "2"], entry=1
    )
    game.do("correct", entry=0).do("draw")
    game.do("false_win", person=0, amount=str(entries(game)[1]["penalty"]), entry=1)
    assert game.balances == [-8, 3, 3, 2]


@pytest.mark.parametrize("action", ["draw", "end"])
def test_a_scored_hand_is_dropped_only_on_purpose(game, action):
    game.photo(HALF_FLUSH).facts(winner=1, source="wall")
    assert game.refusal(action) == "unrecorded"
    assert not game.do(action, drops_hand=True).view["is_open"]
    assert game.do("undo").view["result"]["is_settled"]


def test_a_hand_that_was_only_waiting_does_not_hold_up_a_draw(game):
    assert len(entries(game.photo("234567m5z999m777z").do("draw"))) == 1


@pytest.mark.parametrize("entry", [0, 1])
@pytest.mark.parametrize(
    ("pays", "before", "after"),
    [("full", [8, -24, 0, 16], [8, 0, -24, 16]), ("half", [4, -12, -6, 14], [4, -6, -12, 14])],
)
def test_a_double_wins_discarder_is_corrected_from_either_win(game, entry, pays, before, after):
    game.option("multiple_winners", True).option("discarder_pays", pays).win(0, 1, 3)
    assert game.do("another_winner").facts(winner=3, total="4").do("record").balances == before
    assert game.do("correct", entry=entry).facts(source=2).do("record").balances == after
    assert [one["source"] for one in entries(game)] == [2, 2]


@pytest.mark.parametrize("host", [None, {"min_fan": 1}])
def test_the_stakes_and_the_other_rules_are_restored_separately(new_page, host):
    usual = {"rules": "hong-kong", **(host or {})}
    page = new_page(host and house_rules(host)).option("stake", "2").option("seven_pairs", True)
    page.do("reset_rules", system="hong-kong", part="house")
    assert (page.view["setup"]["house_rules"], page.view["rules"]["restorable"]) == (
        usual | {"stake": 2},
        ["stakes"],
    )
    page.do("undo").do("reset_rules", system="hong-kong", part="stakes")
    assert page.view["setup"]["house_rules"] == usual | {"seven_pairs": True}
    assert page.do("reset_rules", system="hong-kong", part="house").state["settings"]["house"] == {}
