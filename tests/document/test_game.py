"""A game's entries, and whose rules they are paid under."""

import pytest

from sikwu.api.document.refusal import without_ids
from sikwu.scoring import house_rules
from sikwu.scoring.house import in_full, system_named
from sikwu.scoring.systems import SYSTEMS

KONGS = "222m55z111p [9999m] (7777z)"


@pytest.fixture
def guangdong(game):
    return game.do("set_system", system="guangdong")


def test_a_guangdong_hands_kongs_are_paid_asking_only_who_fed_them(guangdong):
    guangdong.photo(KONGS).facts(winner=0, source="wall")
    assert (guangdong.total, guangdong.needs, guangdong.refusal("record")) == (4, ["kongs"], "unanswered")
    assert guangdong.do("set_feed", code="9m", feed=2).do("record").balances == [21, -6, -9, -6]


def test_a_kong_noted_during_play_is_paid_once(guangdong):
    guangdong.kong(0, 2).kong(0, "concealed").kong(1, "added")
    assert guangdong.photo(KONGS).facts(winner=0, source="wall").do("record").balances == [20, -3, -10, -7]


def test_with_one_of_two_kongs_noted_it_asks_who_fed_the_other(guangdong):
    guangdong.kong(0, 1).photo("222m55z111p [9999m] [7777z]").facts(winner=0, source="wall")
    [feed] = guangdong.control("kongs")["feeds"]
    assert (feed["is_known"], guangdong.needs) == (False, ["kongs"])
    assert guangdong.do("set_feed", code=feed["code"], feed=2).do("record").balances == [18, -7, -7, -4]
    assert guangdong.do("correct", entry=0).view["result"]["is_settled"]


def test_whoever_fed_the_kong_pays_for_its_bloom(guangdong):
    guangdong.photo("222m55z111p777z [9999m]").facts(winner=0, source="wall", kong_replacement=True)
    assert guangdong.do("set_feed", code="9m", feed=3).do("record").balances == [27, 0, 0, -27]


def test_whoever_fed_the_pung_pays_for_the_bloom_of_an_added_kong(guangdong):
    guangdong.photo("222m55z111p777z [9999m]").facts(winner=0, source="wall", kong_replacement=True)
    assert guangdong.do("set_feed", code="9m", feed="added").needs == ["liable"]
    assert guangdong.facts(liable=2).do("record").balances == [27, -1, -25, -1]


@pytest.mark.parametrize("how", ["retake", "first tile deleted", "no tiles"])
def test_a_deals_facts_outlive_its_tiles(guangdong, how):
    guangdong.facts(joker_indicator="4m").kong(1, 2)
    if how == "first tile deleted":
        guangdong.do("add_tile", code="1m").do("take_back")
    else:
        guangdong.photo("147m258p369s1277z")
    if how == "no tiles":
        guangdong.do("new_hand").facts(total="10")
    else:
        guangdong.photo("2225m55p99777s333z")
    assert guangdong.facts(winner=0, source="wall").do("record").balances == [30, -7, -13, -10]
    assert not guangdong.view["is_open"]


def test_with_no_game_a_kong_makes_it_ask_for_the_winners_seat(page):
    page.do("set_system", system="guangdong").photo("222m55z111p777z999m").facts(source="wall")
    assert (page.needs, page.kong(1, 2).needs) == ([], ["winner"])
    changes = {one["who"]: one["amount"] for one in page.facts(winner=0).view["result"]["changes"]}
    assert changes == {"east": 15, "south": -2, "west": -8, "north": -5}


def test_kongs_are_added_to_a_win_once_it_has_a_winner(guangdong):
    guangdong.kong(3, 0).photo("222m55z111p777z999m").facts(source="wall")
    assert [one["who"] for one in guangdong.view["result"]["changes"]] == ["winner", "other"]
    assert guangdong.view["result"]["payments"][-1]["cause"] == "kong"


def test_kongs_are_paid_in_a_draw(guangdong):
    assert guangdong.kong(1, 0).do("draw").balances == [-3, 3, 0, 0]


def test_another_players_kong_leaves_the_answer_to_who_fed_the_winners(guangdong):
    guangdong.photo(KONGS).facts(winner=0, source="wall").do("set_feed", code="9m", feed=2)
    assert guangdong.kong(3, "concealed").do("record").balances == [19, -8, -11, 0]


@pytest.mark.parametrize("names_winner", [True, False])
def test_a_win_corrected_to_a_draw_keeps_its_kongs(guangdong, names_winner):
    guangdong.kong(3, "concealed").photo(KONGS).facts(winner=0, source="wall")
    guangdong.do("set_feed", code="9m", feed=2).do("record").do("correct", entry=0)
    if not names_winner:
        guangdong.facts(winner=None)
    assert guangdong.do("draw").balances == [7, -4, -7, 4]


def test_a_false_win_asks_for_the_amount_that_the_rules_leave_open(game):
    game.do("set_system", system="taiwan")
    assert (game.view["form"]["penalties"], game.refusal("false_win", person=0)) == (None, "no_penalty")
    assert game.option("false_win", "5").do("false_win", person=0).balances == [-15, 5, 5, 5]


def test_a_classical_hand_with_no_tiles_waits_for_sound_points(game):
    game.do("set_system", system="classical").facts(winner=0, total="100")
    for person, text in enumerate(["40", "20", "0"], 1):
        game.do("type_loser", person=person, text=text)
    assert game.do("type_loser", person=1, text="4o").refusal("record") == "unanswered"
    assert game.do("type_loser", person=1, text=" 40").do("record").balances == [240, 0, -80, -160]


def test_several_winners_and_what_may_then_be_changed(game):
    assert not game.win(1, 3, 3).view["game"]["may_share_discard"]
    assert (
        not game.do("undo")
        .option("multiple_winners", True)
        .win(1, "wall", 3)
        .view["game"]["may_share_discard"]
    )
    game.do("undo").win(1, 3, 3).another_winner()
    assert game.facts(winner=1, total="4").refusal("record") == "bad_table"
    game.photo("234567m55z999m [777z]").facts(winner=0).do("record")
    assert (game.balances, game.dealer, game.view["game"]["hands"]) == ([16, 8, 0, -24], 0, 1)
    assert game.do("correct", entry=0).facts(source="wall").view["form"]["source"] == game.people[3]
    assert (game.do("delete", entry=0).balances, game.view["game"]["hands"]) == ([16, 0, 0, -16], 1)


def test_three_players(page):
    assert page.refusal("start", names=[*"ABC", " "]) == "three_players"
    page.option("players", 3).do("start", names=[*"ABC"]).win(1, "wall", 3).win(2, 1, 3).win(0, 2, 3)
    assert (page.balances, page.view["game"]["round"], page.dealer) == ([4, 0, -4], "south", 0)
    assert page.refusal("set_option", system="hong-kong", option="players", value=4) == "one_size"


def test_a_game_for_points_has_a_pot_and_results(page):
    page.do("set_system", system="riichi").do("start", names=[*"ABCD"])
    page.do("tick", fact="riichi_players", item=1, on=True).do("tick", fact="ready", item=2, on=True).do(
        "draw"
    )
    shown = page.view["game"]
    assert [one["points"] for one in shown["players"]] == [23500, 25500, 26500, 23500]
    assert (shown["pot"], [one["value"] for one in shown["facts"]], page.control("honba")) == (
        1000,
        [1, 1],
        None,
    )
    assert page.facts(winner=3, source=0, total="2").needs == ["fu"]
    assert page.control("fu")["is_asked"]
    assert page.control("yakuman") is None
    assert page.facts(fu="30").control("fu")["value"] == "30"
    assert page.do("record").balances == [-3800, 500, 1500, 1800]
    assert sum(one["result"] for one in page.view["game"]["players"]) == pytest.approx(0)


def test_a_correction_moves_later_winds_and_keeps_the_amounts_agreed(game):
    game.win(1, 0, 3).win(2, 3, 4).option("stake", "10")
    game.do("correct", entry=0).facts(winner=0, source=1).do("record")
    assert (game.balances, game.dealer) == ([8, -8, 16, -16], 1)
    assert (game.do("correct", entry=1).do("draw").balances, game.dealer) == ([8, -8, 0, 0], 0)


def test_a_past_hand_opens_with_its_tiles_its_facts_and_its_own_winds(game):
    game.photo("234567m55z999m [111z]").facts(winner=0, source="wall").do("record").win(1, 0, 3)
    assert (game.do("correct", entry=0).total, game.view["result"]["is_settled"]) == (6, True)


def test_a_substitute_keeps_their_own_balance(game):
    game.win(1, 0, 3).do("change_seats", seated=[*game.people[1:], "Eve"]).win(4, 1, 4)
    assert (game.balances, game.view["game"]["players"][0]["wind"]) == ([-8, -8, 0, 0, 16], None)
    assert game.refusal("delete", entry=1) == "bad_table"


def test_the_game_ends_by_the_rules_and_may_go_on(guangdong):
    for _ in range(8):
        guangdong.win(0, "wall", 1)
    assert (guangdong.view["game"]["is_over"], len(guangdong.view["game"]["transfers"])) == (True, 3)
    assert guangdong.refusal("draw") == "other_hand_open"
    assert not guangdong.do("play_on").do("draw").view["game"]["is_over"]


def test_undo_takes_back_a_record_then_its_hand_then_the_record_before(game):
    game.win(1, 0, 3).win(2, 3, 4)
    assert [game.do("undo").view["redo"] for _ in range(3)] == ["record", "hand", "record"]


def own_then_hosted(new_page, host):
    page = new_page().option("stake", "2").option("flowers", True)
    page.host = house_rules(host)
    page.send(None)
    return page


def test_the_hosts_rules_apply_until_the_player_chooses_their_own(new_page):
    page = own_then_hosted(new_page, {"min_fan": 1})
    assert page.in_force == {"rules": "hong-kong", "min_fan": 1, "flowers": True}
    listed = [(one["name"][0], one["one"], one["other"]) for one in page.view["rules"]["host"]["differences"]]
    assert listed == [("Minimum fan", 1, 3), ("Stake", 1, 2)]
    assert page.refusal("set_option", system="hong-kong", option="limit", value="8") == "hosts_rules"
    assert page.do("follow_host", follows=False).in_force == {
        "rules": "hong-kong",
        "stake": 2,
        "flowers": True,
    }
    page.host = house_rules({"min_fan": 0})
    assert page.send(None)["view"]["rules"]["host"]["applies"]


def test_a_change_to_the_hosts_rules_keeps_the_rest_of_them(new_page):
    page = new_page(house_rules({"Min Fan": 1, "values": {"All Pungs": 4}, "amounts": {3: 10}}))
    page.option("limit", "8").do("set_value", system="hong-kong", pattern="all_pungs", text="5")
    page.option("amounts", "12", key="3")
    assert page.in_force == {
        "rules": "hong-kong",
        "min_fan": 1,
        "limit": 8,
        "values": {"all_pungs": 5},
        "amounts": {"3": 12},
    }
    page.do("reset_rules", system="hong-kong", part="stakes").do(
        "reset_rules", system="hong-kong", part="house"
    )
    assert page.view["rules"]["host"] == {"applies": True, "differences": []}


def test_the_hosts_rules_stay_after_a_tap_on_their_answer_or_a_look_at_another_system(new_page):
    page = own_then_hosted(new_page, {"flowers": False, "min_fan": 1})
    page.facts(flowers=False).do("set_system", system="classical").do("set_system", system="hong-kong")
    assert page.in_force == {"rules": "hong-kong", "flowers": False, "min_fan": 1}
    assert page.view["rules"]["host"]["applies"]


def test_the_page_never_says_that_the_hosts_rules_apply_when_they_do_not(new_page):
    page = new_page(house_rules({"flowers": False})).facts(flowers=True)
    assert (page.in_force["flowers"], page.view["rules"]["host"]["applies"]) == (True, False)


@pytest.mark.parametrize("host", [None, {"stake": 5}, {"rules": "classical"}])
def test_a_running_game_keeps_its_rules_whatever_the_host(new_page, host):
    page = new_page(house_rules({"stake": 2})).do("start", names=[*"ABCD"]).win(1, 0, 3)
    page.host = host and house_rules(host)
    assert page.win(1, 0, 3).balances == [-32, 32, 0, 0]


def test_a_change_of_rules_in_a_game_is_one_event_in_its_history(game):
    game.win(1, 0, 3).option("stake", "2").option("stake", "5").option("limit", "10").win(1, 0, 3)
    changed = [(one["name"][0], one["one"], one["other"]) for one in game.entries[1]["differences"]]
    assert ([one["kind"] for one in game.entries], changed) == (
        ["win", "rules", "win"],
        [("Limit", 13, 10), ("Stake", 1, 5)],
    )
    assert (game.balances, len(game.option("stake", "3").option("stake", "5").entries)) == (
        [-48, 48, 0, 0],
        3,
    )
    assert game.do("delete", entry=1, confirmed=True).balances == [-16, 16, 0, 0]


@pytest.mark.parametrize(("keeps_rules", "won"), [(False, 8 + 32), (True, 8 + 8)])
def test_a_change_after_the_end_is_offered_to_the_game_and_lasts_into_the_next(game, keeps_rules, won):
    game.win(1, 0, 3).do("end").option("stake", "4")
    assert [(one["one"], one["other"]) for one in game.view["rules"]["since_game"]] == [(1, 4)]
    assert game.do("play_on", keeps_rules=keeps_rules).win(1, 0, 3).balances[1] == won
    assert game.do("start", names=[*"ABCD"]).in_force["stake"] == 4


def test_a_change_of_players_after_the_end_is_for_the_next_game_alone(game):
    game.win(1, 0, 3).do("end").option("players", 3)
    assert (game.view["rules"]["since_game"], len(game.do("play_on").entries)) == ([], 1)


def test_the_next_game_has_the_stake_that_was_chosen_last(game):
    game.option("stake", "4").win(1, 0, 3).do("end").option("stake", "1").option("limit", "10")
    game.do("play_on", keeps_rules=True).option("stake", "2").do("start", names=[*"ABCD"])
    assert (game.in_force["stake"], game.in_force["limit"]) == (2, 10)


def test_playing_on_says_when_it_scores_the_open_hand_by_another_system(game):
    game.win(1, 0, 3).do("end").do("set_system", system="riichi").photo("234567m55z999m777z")
    assert game.attempt("play_on")["notice"] == "gamesSystem"


@pytest.fixture
def riichi(page):
    return page.do("set_system", system="riichi").do("start", names=[*"ABCD"])


def test_a_game_for_points_takes_its_stake_when_settling_up(riichi):
    def owed():
        return [one["amount"] for one in riichi.view["game"]["transfers"]]

    riichi.win(1, 0, 5).do("end")
    before = owed()
    assert riichi.option("stake", "10").view["rules"]["since_game"]
    assert owed() == before
    riichi.do("take_rules")
    assert (owed(), riichi.view["game"]["is_over"]) == ([10 * one for one in before], True)


@pytest.mark.parametrize(
    ("option", "value", "notice"),
    [("stake", "2", "rescored"), ("preset", "ema", "rescored"), ("kiriage", True, None)],
)
def test_a_change_that_reaches_back_over_the_game_says_so(riichi, option, value, notice):
    riichi.win(1, 0, 5)
    assert riichi.attempt("set_option", system="riichi", option=option, value=value)["notice"] == notice


def test_a_second_winner_is_shown_what_moves_in_the_first_win(riichi):
    riichi.do("tick", fact="riichi_players", item=3, on=True).win(2, 0, 5).another_winner()
    shown = riichi.facts(winner=1, total="5").view["result"]
    assert shown["other_changes"] == [{"who": riichi.people[2], "amount": -1000, "count": 1}]
    assert riichi.do("record").balances == [-16000, 9000, 8000, -1000]
    assert not riichi.view["game"]["may_share_discard"]


def test_amounts_set_by_hand_take_only_what_the_pot_holds(riichi):
    riichi.do("tick", fact="riichi_players", item=3, on=True).do("draw").win(0, 1, 5)
    riichi.do("adjust", entry=1, amounts=["5200", "-4200", "", ""])
    assert (riichi.entries[1]["from_pot"], riichi.refusal("delete", entry=0)) == (1000, "moves")
    riichi.do("delete", entry=0, confirmed=True)
    assert (riichi.balances, riichi.view["game"]["pot"]) == ([4200, -4200, 0, 0], 0)


def test_a_correction_says_when_the_game_would_have_ended_sooner(riichi):
    riichi.win(1, 2, 5).win(2, 1, 5).do("correct", entry=0).facts(total="13").facts(yakuman="1")
    [move] = riichi.attempt("record")["problem"]["moves"]
    assert (move["number"], move["is_past_end"]) == (2, True)
    assert [one["is_past_end"] for one in riichi.do("record", confirmed=True).entries] == [False, True]


def test_a_draws_amounts_are_shown_first_and_the_history_shows_what_priced_a_win(riichi):
    shown = riichi.do("tick", fact="riichi_players", item=2, on=True).view["result"]["if_drawn"]
    assert {one["who"]: one["amount"] for one in shown} == riichi.do("draw").entries[0]["changes"]
    entry = riichi.facts(winner=3, source=0, total="2").facts(fu="30").do("record").entries[1]
    assert [(one["name"][0], one["value"]) for one in entry["named"]] == [("Honba", 1), ("Deposits", 1)]
    assert entry["fu"] == 30


def test_a_false_win_that_only_comes_off_the_result_shows_that(riichi):
    [entry] = riichi.option("preset", "ema").do("false_win", person=0).entries
    assert (entry["changes"], entry["to_result"]) == ({}, -20)


def test_messages_name_options_and_facts_as_the_page_does(riichi):
    refused = riichi.attempt("set_option", system="riichi", option="own_patterns", key="A, 7", value="1")
    assert refused["problem"]["text"][0].startswith("“The table's own patterns” takes")
    message = without_ids(("Take them out of `riichi_players`.",) * 4)
    assert ("“Declared riichi”" in message[0], "“リーチ者”" in message[3]) == (True, True)


@pytest.mark.parametrize(("system", "fact"), [("riichi", "riichi_players"), ("classical", "losers")])
def test_rows_of_names_keep_their_order_as_the_deal_moves(game, system, fact):
    game.do("set_system", system=system).do("change_seats", seated=game.people[::-1])
    offers = game.facts(winner=3, total="5").control(fact)["offers"]
    assert [one["value"] for one in offers][:3] == game.people[:3]


def test_taking_the_hosts_rules_in_a_game_is_such_a_change(game):
    game.win(1, 0, 3).host = house_rules({"stake": 5})
    assert game.do("follow_host", follows=True).win(1, 0, 3).balances == [-48, 48, 0, 0]
    assert (game.entries[1]["kind"], game.view["rules"]["host"]["applies"]) == ("rules", True)


def test_a_preset_resets_its_options_and_they_follow_the_players(page):
    system = system_named("riichi")
    page.do("set_system", system=system.id).option("starting_points", "26000").option(
        "own_patterns", "1", key="A"
    )
    for preset in system.presets[::-1]:
        for players in (3, 4):
            page.option("preset", preset.id).option("players", players)
            shown = {one["id"]: one["value"] for one in page.view["rules"]["options"]}
            wanted = {"rules": system.id, "preset": preset.id, "players": players, "own_patterns": {"A": 1}}
            assert shown | {"rules": system.id} == in_full(house_rules(wanted))


@pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.id)
def test_a_setting_has_one_control(page, system):
    rules = page.do("set_system", system=system.id).view["rules"]
    numbers = {one["id"] for one in rules["options"] if one["kind"] == "number"}
    assert [one["id"] for one in rules["options"]] == [*system.options]
    patterns = page.ask(None, guide=page.in_force)["guide"]["patterns"]
    assert numbers.isdisjoint(one["id"] for one in patterns if one["usual"] is not None)


def test_a_hosts_system_applies_but_never_in_mid_game(new_page):
    page = new_page().do("start", names=[*"ABCD"]).do("draw")
    page.host = house_rules({"rules": "guangdong"})
    rules = page.send(None)["view"]["rules"]
    assert (rules["system"], rules["host"]["applies"], len(rules["host"]["differences"])) == (
        "hong-kong",
        False,
        1,
    )
    assert page.do("start", names=[*"ABCD"]).view["rules"]["system"] == "guangdong"


@pytest.mark.parametrize(("text", "stake"), [("１０", 10), (" 0,5 ", 0.5), ("1,000", 1000), (".25", 0.25)])
def test_a_number_is_taken_as_people_type_it(page, text, stake):
    assert page.option("stake", text).in_force["stake"] == stake


def test_the_history_shows_kongs_horses_and_patterns(guangdong):
    guangdong.kong(1, 2).photo("222m55z111p999m (7777z)").facts(winner=0, source="wall", horses="1m5z")
    [entry] = guangdong.do("record").entries
    a, b, c, _ = guangdong.people
    assert [tuple(one.values()) for one in entry["kongs"]] == [(b, "claimed", c), (a, "concealed", None)]
    assert [(one["name"][0], one["tiles"]) for one in entry["noted"]] == [("Horses", "1m5z")]
    assert [one["value"] for one in entry["patterns"]] == [entry["total"] - 1, 1]  # the pungs, concealed


def test_the_history_shows_each_deals_number_and_its_fu_and_chairs_stay_put(riichi):
    riichi.win(1, 0, 5).win(1, 0, 5).do("tick", fact="riichi_players", item=2, on=True)
    riichi.photo("234m567p23467888s").facts(winner=2, source=0, winning_tile="2s")
    entries = riichi.facts(dora_indicators="1z", ura_indicators="1z").do("record").entries
    assert [(one["deal"], one["fu"]) for one in entries] == [(1, None), (2, None), (2, 30)]
    assert [one["people"] for one in entries[2]["noted"]] == [[riichi.people[2]]]
    shown = riichi.view["game"]
    assert (shown["deal"], [one["chair"] for one in shown["players"]]) == (3, [0, 1, 2, 3])


def test_whoever_declared_riichi_is_shown_as_ready(riichi):
    riichi.do("tick", fact="riichi_players", item=1, on=True).do("tick", fact="ready", item=2, on=True)
    assert riichi.control("ready")["value"] == riichi.people[1:3]


@pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.id)
def test_the_page_is_told_where_a_streak_is_added_to_a_typed_total(page, system):
    page.do("set_system", system=system.id).do("start", names=[*"ABCD"])
    assert page.view["game"]["adds_streak"] == (system.id == "taiwan")
