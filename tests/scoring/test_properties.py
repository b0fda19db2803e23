from itertools import combinations, product

from hypothesis import given
from hypothesis import strategies as st

from sikwu.scoring import score
from sikwu.scoring.context import Wind
from sikwu.scoring.hand import Hand, Meld
from sikwu.scoring.notation import format_hand
from sikwu.scoring.shapes import standard
from sikwu.scoring.tiles import BONUS_TILES, CHOW_STARTS, PLAYING_TILES, TILES

SETS = [(tile,) * 3 for tile in PLAYING_TILES] + [TILES[tile : tile + 3] for tile in sorted(CHOW_STARTS)]


@st.composite
def hands(draw):
    sets = draw(st.lists(st.sampled_from(SETS), min_size=4, max_size=4))
    exposed = draw(st.integers(0, 4))
    concealed = sum(sets[exposed:], (draw(st.sampled_from(PLAYING_TILES)),) * 2)
    bonus = draw(st.sets(st.sampled_from(sorted(BONUS_TILES))))
    return Hand(concealed, tuple(map(Meld, sets[:exposed])), tuple(bonus))


winning_hands = hands().filter(lambda hand: not hand.surplus).map(format_hand)


def brute_force(tiles):
    if len(tiles) == 2:
        return {((), tiles[0])} if tiles[0] == tiles[1] else set()
    found = set()
    for three in set(combinations(tiles, 3)).intersection(SETS):
        rest = list(tiles)
        for tile in three:
            rest.remove(tile)
        found |= {(tuple(sorted((three, *sets))), pair) for sets, pair in brute_force(tuple(rest))}
    return found


@given(
    st.lists(st.sampled_from(TILES[5:12]), min_size=11, max_size=11)
    | hands().map(lambda hand: hand.concealed)
)
def test_the_splitter_agrees_with_brute_force(tiles):
    hand = Hand(tuple(tiles))
    splits = [(tuple(meld.tiles for meld in split.sets), split.pair) for split in standard(hand)]
    assert sorted(splits) == sorted(brute_force(hand.concealed))


@given(winning_hands)
def test_swapping_suits_changes_nothing(hand):
    assert score(hand).total == score(hand.translate(str.maketrans("mps", "psm"))).total


@given(winning_hands)
def test_the_total_and_questions_agree_with_trying_every_answer(hand):
    totals = {
        facts: score(hand, seat=facts[0], round=facts[1], self_draw=facts[2]).total
        for facts in product(Wind, Wind, (False, True))
    }
    result = score(hand)
    assert result.total == min(totals.values())
    assert bool(result.questions) == (len(set(totals.values())) > 1)
    for question in result.questions:
        for answer in question.answers:
            assert score(hand, **{question.id: answer.value}).total == answer.total
