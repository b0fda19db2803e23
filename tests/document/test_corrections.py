"""Past hands, and the ways in which a correction or an ending could lose what was agreed."""

import pytest

from sikwu.scoring import house_rules

HALF_FLUSH = "234567m55z999m777z"


@pytest.mark.parametrize("is_undone", [True, False])
def test_the_next_hands_photo_never_lands_in_a_past_hand(game, is_undone):
    game.win(1, 0, 3).win(2, 3, 4).do("correct", entry=0).facts(total="5")
    if is_undone:
        assert game.do("record").do("undo").view["redo"] == "correction"
    assert (game.view["form"]["event"], game.view["form"]["number"]) == (game.entries[0]["event"], 1)
    assert (game.refusal("photo", **game.seen(HALF_FLUSH)), game.total) == ("correcting", 5)
    game.do("go_back").photo(HALF_FLUSH).facts(winner=0, source=1).do("record")
    assert [entry["total"] for entry in game.entries] == [3, 4, 5]


def test_tiles_are_a_past_hands_only_if_they_name_it(game):
    game.win(1, 0, 3).do("correct", entry=0)
    assert game.refusal("new_hand") == "correcting"
    assert game.do("go_back").refusal("new_hand", entry=0) == "gone"
    game.do("undo").do("new_hand", entry=0).do("add_tile", code="1m").do("take_back")
    game.do("photo", entry=0, **game.seen(HALF_FLUSH)).facts(winner=1, source=0).do("record")
    assert [entry["total"] for entry in game.entries] == [5]


def test_an_unsaved_correction_outlasts_work_on_other_hands_and_games(game):
    game.win(0, 1, 3).do("start", names=[*"ABCD"]).win(0, 1, 3).win(0, 3, 4)
    game.do("correct", entry=0).facts(total="5")
    refusals = [
        game.refusal("correct", entry=1),
        game.refusal("start", names=[*"ABCD"]),
        game.refusal("reopen_game", blob=game.view["past"][-1]["blob"]),
    ]
    assert refusals == ["correcting"] * 3
    game.do("delete", entry=1).do("correct", entry=0).do("record")
    assert [entry["total"] for entry in game.entries] == [5]


def test_a_false_win_is_corrected_with_its_own_amount(game):
    game.do("false_win", person=2, amount="50").photo(HALF_FLUSH)
    game.do("false_win", person=1, amount=str(game.entries[0]["penalty"]), entry=0)
    assert (game.balances, game.view["undo"], game.total) == ([50, -150, 50, 50], "correction", 5)


def test_a_false_wins_amount_leaves_out_its_kongs(game):
    game.do("set_system", system="guangdong").kong(1, 0)
    assert game.do("false_win", person=2, amount="5").entries[0]["penalty"] == 5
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
    game.do("false_win", person=0, amount=str(game.entries[1]["penalty"]), entry=1)
    assert game.balances == [-8, 3, 3, 2]


@pytest.mark.parametrize("action", ["draw", "end"])
def test_a_scored_hand_is_dropped_only_on_purpose(game, action):
    game.photo(HALF_FLUSH).facts(winner=1, source="wall")
    assert game.refusal(action) == "unrecorded"
    assert not game.do(action, drops_hand=True).view["is_open"]
    assert game.do("undo").view["result"]["is_settled"]


def test_a_hand_that_was_only_waiting_does_not_hold_up_a_draw(game):
    assert len(game.photo("234567m5z999m777z").do("draw").entries) == 1


@pytest.mark.parametrize("entry", [0, 1])
@pytest.mark.parametrize(
    ("pays", "before", "after"),
    [("full", [8, -24, 0, 16], [8, 0, -24, 16]), ("half", [4, -12, -6, 14], [4, -6, -12, 14])],
)
def test_a_double_wins_discarder_is_corrected_from_either_win(game, entry, pays, before, after):
    game.option("multiple_winners", True).option("discarder_pays", pays).win(0, 1, 3)
    assert game.another_winner().facts(winner=3, total="4").do("record").balances == before
    assert game.do("correct", entry=entry).facts(source=2).do("record").balances == after
    assert [one["source"] for one in game.entries] == [game.people[2]] * 2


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
    assert page.do("reset_rules", system="hong-kong", part="house").state == {}


def test_a_correction_shows_what_it_moves_and_is_then_one_step(game):
    game.win(1, 0, 3).photo("234567m55z999m [111z]").facts(winner=1, source=2).do("record")
    assert (game.entries[1]["total"], game.balances) == (5, [-8, 32, -24, 0])
    problem = game.do("correct", entry=0).facts(winner=0, source=1).attempt("record")["problem"]
    [move] = problem["moves"]
    assert (move["number"], move["before"][game.people[1]], move["after"][game.people[1]]) == (2, 24, 16)
    assert (game.do("record", confirmed=True).balances, game.entries[1]["total"]) == ([8, 8, -16, 0], 4)
    assert game.do("undo").balances == [-8, 32, -24, 0]


def test_a_hand_that_a_correction_makes_no_win_keeps_its_amounts_and_says_so(game):
    game.win(1, 0, 3).photo("234m567p88s [777z] [111z]").facts(winner=1, source=2).do("record")
    assert game.attempt("delete", entry=0)["problem"]["moves"][0]["is_stale"]
    assert (game.do("delete", entry=0, confirmed=True).balances, game.entries[0]["is_stale"]) == (
        [0, 8, -8, 0],
        True,
    )
    assert not game.do("correct", entry=0).facts(extra_fan=1).do("record").entries[0]["is_stale"]


def test_a_later_change_of_seats_is_not_rewritten(game):
    seated = [game.people[place] for place in (3, 1, 0, 2)]
    game.win(1, 0, 3).do("change_seats", seated=seated).do("correct", entry=0).facts(winner=0, source=1)
    assert game.do("record").view["game"]["seated"] == seated


def test_a_past_wins_winner_can_be_cleared_and_its_tiles_entered(game):
    game.win(1, 0, 3).do("correct", entry=0).facts(winner=None)
    assert (game.needs, game.refusal("record")) == (["winner"], "unanswered")
    game.do("new_hand", entry=0).do("add_tile", code="1m").do("photo", entry=0, **game.seen(HALF_FLUSH))
    assert game.facts(winner=2, source=0).do("record").balances == [-24, 0, 24, 0]


def test_a_loser_who_was_scored_from_tiles_is_scored_again(page):
    page.do("set_system", system="classical").photo("234m11123456777s")
    page.facts(winner=1, round="east", source="wall", winning_tile="4s")
    page.do("type_loser", person=0, text="0").do("type_loser", person=2, text="0")
    page.do("score_loser", person=3).photo("147m258p369s1134z").do("use_loser")

    def north():
        paid = {one["who"]: one["amount"] for one in page.view["result"]["changes"]}
        return page.control("losers")["offers"][2]["total"], paid["north"]

    assert north() == (2, -54)
    page.facts(round="south")
    assert north() == (0, -60)


def test_the_history_names_only_a_liability_that_was_applied(game):
    game.do("set_system", system="classical").option("settlement", "traditional").facts(liable=2)
    game.option("settlement", "differences").facts(winner=0, total="100")
    for person in (1, 2, 3):
        game.do("type_loser", person=person, text="0")
    assert (game.do("record").balances, game.entries[0]["named"]) == ([300, -100, -100, -100], [])
