from decimal import Decimal

import pytest

from sikwu.scoring import InputError, Payment, Result, table


@pytest.mark.parametrize(
    ("winners", "dealer", "round_", "first_seat"),
    [
        ("", "A", "east", "east"),
        ("AA", "A", "east", "east"),
        ("-", "A", "east", "east"),
        ("C", "B", "east", "north"),
        ("CB-A", "C", "east", "west"),
        ("BCDA", "A", "south", "east"),
        ("BCDA" * 3 + "B", "B", "north", "north"),
        ("BCDA" * 4, "A", "east", "east"),
    ],
)
def test_the_deal_and_the_winds(winners, dealer, round_, first_seat):
    played = table("ABCD", [Result(None if winner == "-" else winner) for winner in winners])
    assert (played.dealer, played.round, played.players[0].seat) == (dealer, round_, first_seat)


def test_payments_follow_the_seats_as_they_move():
    result = (Payment("east", "south", Decimal("0.1")),)
    played = table(
        "ABCD", [Result("b", result), Result("C", result), Result(kongs="east added", stake=Decimal(2))]
    )
    assert [str(player.balance) for player in played.players] == ["-2.1", "-2", "6.1", "-2"]
    assert [(hand.dealer, hand.winner) for hand in played.history] == [("A", "B"), ("B", "C"), ("C", None)]


@pytest.mark.parametrize(
    ("players", "result", "cause"),
    [
        ("ABC", Result(), "four different"),
        ("ABCa", Result(), "four different"),
        (["A", "B", "C", "D\ud83d"], Result(), "half a character"),
        ("ABCD", Result("E"), "not at the table"),
        ("ABCD", Result("A", (Payment("discarder", "east", Decimal(1)),)), "name seats"),
        ("ABCD", Result("A", (Payment("west", "east", Decimal("NaN")),)), "an amount"),
    ],
)
def test_a_bad_game_names_the_cause(players, result, cause):
    with pytest.raises(InputError, match=cause):
        table(players, [result])
