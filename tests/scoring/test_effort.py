"""Hands that leave much open: the short cuts change no answer, and the work has a bound."""

from dataclasses import replace
from itertools import product
from types import SimpleNamespace

import pytest

from sikwu.scoring import InputError, house_rules, score
from sikwu.scoring.core.seats import Wind
from sikwu.scoring.core.shapes import STANDARD, standard

TWO_FACE_DOWN = "(xxxx) (xxxx)"


def answers(result, fact):
    question = next(question for question in result.questions if question.id == fact)
    return {answer.value: (answer.valid, answer.total) for answer in question.answers}


def counting(rules):
    """The standard rules, and a list that grows with each verdict."""
    house, judged = house_rules(None, rules), []

    def judge(*given):
        judged.append(None)
        return house.system.judge(*given)

    return replace(house, system=replace(house.system, judge=judge)), judged


@pytest.mark.parametrize(
    ("rules", "hand", "facts"),
    [
        ("hong-kong", "234567m55z", {"flowers": True}),
        ("hong-kong", "111999m11p", {"flowers": True}),
        ("hong-kong", "11122233z", {"flowers": True}),
        ("guangdong", "345m57777z", {"joker_indicator": "5z"}),
        ("guangdong", "11177z [999p]", {"joker_indicator": "5z"}),
        ("guangdong", "55577z [111z]", {"joker_indicator": "5z"}),
        ("classical", "234m567p88s", {"winning_tile": "2m"}),
        ("classical", "23488s [234s]", {"winning_tile": "8s"}),
        ("classical", "22345678p", {"winning_tile": "3p", "self_draw": False}),
    ],
)
def test_each_face_down_kong_scores_as_it_would_face_up(rules, hand, facts):
    facts = {"seat": "south", "round": "east", "self_draw": True} | facts
    hand = f"{hand} {TWO_FACE_DOWN}"
    found = answers(score(hand, rules, **facts), "melds")
    assert len(found) > 300
    named = {melds: score(hand, rules, **facts, melds=melds) for melds in found}
    assert found == {melds: (result.valid, result.total) for melds, result in named.items()}


@pytest.mark.parametrize("rules", ["hong-kong", "classical"])
@pytest.mark.parametrize("facts", [{}, {"discarder": "east"}, {"liable": "north"}, {"earthly": True}])
@pytest.mark.parametrize("hand", ["234567m999p22333z 48f", "234567m999p22333z"])
def test_each_seat_and_round_scores_as_it_would_if_given(rules, facts, hand):
    house = {"settlement": "traditional"} if rules == "classical" else {"values": {"earthly_hand": 3}}
    house |= {"flowers": True, "limit": 1000 if rules == "classical" else 13}
    if rules == "classical":
        house["values"] = {"earthly_hand": 1}
    facts = facts | {"house_rules": house, "self_draw": False, "winning_tile": "2m"}
    least = {}
    for seat, round_ in product(Wind, Wind):
        if (result := score(hand, rules, seat=seat, round=round_, **facts)).reason != "bad_context":
            least.setdefault(seat, []).append((result.valid, result.total))
    assert answers(score(hand, rules, **facts), "seat") == {seat: min(least[seat]) for seat in least}


def test_four_jokers_and_two_face_down_kongs_need_few_verdicts():
    house, judged = counting("guangdong")
    result = score(f"345m7777z {TWO_FACE_DOWN}", house_rules=house, joker_indicator="5z")
    assert (len(result.waits), result.waits[0].tile, result.waits[0].total) == (33, "1m", 16)
    assert len(judged) < 1000


def test_a_miscounted_hand_is_judged_once_however_its_sets_may_lie():
    house, judged = counting("classical")
    seen = SimpleNamespace(layouts=["123456789m", "123456m [789m]", "456789m [123m]"], winning_tile=None)
    assert (score(seen, house_rules=house).reason, len(judged)) == ("bad_tiles", 1)


def test_too_much_work_is_refused_early_and_a_named_kong_mends_it():
    house, judged = counting("guangdong")
    seen = SimpleNamespace(
        layouts=[f"{tiles} {TWO_FACE_DOWN}" for tiles in ("333m7777z", "7777z [333m]")], winning_tile=None
    )
    with pytest.raises(InputError, match="Name each face-down kong"):
        score(seen, house_rules=house, joker_indicator="5z")
    assert len(judged) < 1000
    assert len(score(seen, house_rules=house, joker_indicator="5z", melds="(1111p) (xxxx)").waits) == 32


def test_more_jokers_than_a_set_holds_are_never_split():
    split = []
    house = house_rules(None, "guangdong")
    shape = STANDARD._replace(splits=lambda *given: split.append(given) or standard(*given))
    watched = replace(house.system, shapes=lambda _: (shape,))
    result = score("23456m77777777z", house_rules=replace(house, system=watched), joker_indicator="5z")
    assert (result.reason, result.waits, split) == ("bad_tiles", (), [])


def test_a_discards_waits_never_make_a_hand_too_much_work():
    layouts = ["2223456777m1z (xxxx)", "3456777m1z [222m] (xxxx)"]
    result = score(SimpleNamespace(layouts=layouts, winning_tile=None), "riichi")
    assert (result.discards[0].tile, result.discards[0].waits) == ("1z", ())


def test_layouts_are_limited():
    with pytest.raises(InputError, match="1 to 17"):
        score(SimpleNamespace(layouts=["1m"] * 18, winning_tile=None))
