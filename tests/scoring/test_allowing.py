"""A hand that other house rules would allow says so."""

from dataclasses import replace
from functools import partial

import pytest

from sikwu.scoring import house_rules, score
from sikwu.scoring.core.notation import format_hand, parse_hand
from sikwu.scoring.house import with_overrides
from sikwu.scoring.systems import SYSTEMS

KNOWN = {"seat": "south", "round": "east", "self_draw": False}


@pytest.mark.parametrize(
    ("rules", "options", "hand", "offers"),
    [
        ("hong-kong", {}, "1133m4499p77s2266z 1f", [({"seven_pairs": True}, 4)]),
        (
            "hong-kong",
            {},
            "1111m4499p77s2266z 1f",
            [({"seven_pairs": True, "four_alike_are_two_pairs": True}, 4)],
        ),
        ("hong-kong", {"min_fan": 5}, "1133m4499p77s2266z 1f", [({"seven_pairs": True, "min_fan": 4}, 4)]),
        ("hong-kong", {}, "234m567p88s [345s] [777z]", [({"min_fan": 1}, 1)]),
        (
            "hong-kong",
            {},
            "234567m567p345s44z 2f",
            [({"all_chows_honour_pair": True}, 3), ({"min_fan": 2}, 2)],
        ),
        (
            "hong-kong",
            {"flowers_count_to_minimum": False},
            "234m567p88s [345s] [777z] 26f",
            [({"flowers_count_to_minimum": True}, 3), ({"min_fan": 1}, 3)],
        ),
        ("hong-kong", {"flowers": False}, "234m567p88s [345s] [777z] 1f", [({"flowers": True}, 1)]),
        ("hong-kong", {}, "159m 1234567f", [({"seven_flowers": True}, 3)]),
        (
            "hong-kong",
            {"values": {"thirteen_orphans": 0}},
            "119m19p19s1234567z",
            [({"values": {"thirteen_orphans": "limit"}}, 13)],
        ),
        ("guangdong", {}, "123567m23488s [333p]", [({"discard_wins": True}, 1)]),
        ("riichi", {"open_tanyao": False}, "234m567p34588s [666s]", [({"open_tanyao": True}, 1)]),
        ("taiwan", {}, "2255m4499p77s2233444z", [({"eight_pairs": True}, 9)]),
        ("taiwan", {"flowers": False}, "234m567p2348s [345s] [999m] 1f", [({"flowers": True}, 0)]),
        ("mcr", {}, "234m567p22s [345s] [678m] 1f", [({"min_fan": 4}, 5)]),
        ("riichi", {}, "234m567p34588s [999s]", []),
        ("hong-kong", {}, "147m258p369s12345z", []),
        ("hong-kong", {"min_fan": 2}, "234m567p88s [345s] [777z]", []),  # an answer may yet make it a win
    ],
)
def test_offers(rules, options, hand, offers):
    result = score(hand, rules, house_rules=options, **KNOWN)
    assert not result.valid
    assert [(one.house_rules, one.total) for one in result.allowed_by] == offers


def test_a_lower_minimum_is_enough_whatever_was_claimed():
    scored = partial(score, "333456m789p555s55z", "mcr", gathered=True, winning_tile="5z", **KNOWN)
    [offer] = scored().allowed_by
    assert (offer.house_rules, scored(house_rules=offer.house_rules).valid) == ({"min_fan": 1}, True)


def test_an_offer_is_named_in_each_language():
    [offer] = score("234m567p88s [345s] [777z] 1f", **KNOWN).allowed_by
    assert (offer.name, offer.name_zh_hans) == ("Minimum fan: 1", "起糊番数：1")


@pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.id)
def test_every_switch_that_would_make_a_win_is_offered(system):
    """On the examples, at tables that have every switch off and a minimum just above the hand."""
    switches = [
        one.id for one in system.options.values() if type(one.default) is bool and one.group == "hands"
    ]
    strict = house_rules(dict.fromkeys(switches, False), system.id)

    for pattern in system.patterns:
        facts = {**system.example_facts, **pattern.example.facts}
        facts.pop("house_rules", None)
        written = parse_hand(pattern.example.hand)
        for hand in {format_hand(written), format_hand(replace(written, bonus=()))}:
            scored = partial(score, hand, **facts)
            house = strict
            if system.minimum and (least := scored(house_rules=strict).total + 1) <= strict.setup.totals[-1]:
                house = with_overrides(strict, {system.minimum: min(least, 88)})
            if not (result := scored(house_rules=house)).may_win and not result.valid:
                offered = [
                    one.house_rules for one in result.allowed_by if one.house_rules != {"flowers": True}
                ]
                assert all(scored(house_rules=with_overrides(house, one)).may_win for one in offered), hand
                for switch in set(switches) - {"flowers"}:
                    wins = scored(house_rules=with_overrides(house, {switch: True})).may_win
                    assert wins == ({switch: True} in offered), (hand, switch)
