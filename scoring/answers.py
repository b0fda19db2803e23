"""Puts a question and its answers into words."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from sikwu.scoring.core.hand import Meld
from sikwu.scoring.core.names import Text
from sikwu.scoring.core.notation import format_tiles, parse_hand
from sikwu.scoring.core.result import Answer, Question
from sikwu.scoring.core.seats import Wind
from sikwu.scoring.core.tile_names import tile_names
from sikwu.scoring.melds import NO_MELDS
from sikwu.scoring.rulebook.facts import Fact, Kind
from sikwu.scoring.rulebook.options import YES_OR_NO

_NONE = Text("None", "沒有", "なし")


def question(fact: Fact, answers: Iterable[tuple[Any, bool, int]]) -> Question:
    """Each answer comes with whether the hand then wins, and its lowest total."""
    assert fact.question
    en, zh, zh_hans, ja = fact.question.translations
    return Question(fact.id, en, tuple([_answer(fact, *one) for one in answers]), zh, zh_hans, ja)


@lru_cache(2**14)
def _answer(fact: Fact, answer: Any, valid: bool, total: int) -> Answer:
    if fact.kind is Kind.TILES:
        value = format_tiles(answer) or "none"
    else:
        value = answer if fact.kind in (Kind.SWITCH, Kind.COUNT) else str(answer)
    return Answer(value, valid, total, *_translated(fact, answer))


@lru_cache(2**12)  # each wait offers the same answers, with other totals
def _translated(fact: Fact, answer: Any) -> tuple[str, str, str, str]:
    return _words(fact, answer).translations


def _words(fact: Fact, answer: Any) -> Text:
    if isinstance(answer, Wind):
        return tile_names([str(answer.tile)])
    match fact.kind:
        case Kind.SWITCH:
            return dict(YES_OR_NO)[answer]
        case Kind.TILE:
            return tile_names([str(answer)])
        case Kind.TILES:
            return tile_names(map(str, answer)) if answer else _NONE
        case Kind.MELDS if answer == NO_MELDS:
            return _NONE
        case Kind.MELDS:
            en, zh, ja = zip(*map(_meld_words, parse_hand(answer).melds), strict=True)
            return Text(", ".join(en), "、".join(zh), "、".join(ja))
    return dict(fact.choices).get(answer) or Text(str(answer), str(answer))


@lru_cache(256)
def _meld_words(meld: Meld) -> Text:
    if meld.is_chow:
        first, second, last = (tile_names([str(tile)]) for tile in meld.tiles)
        numerals = first.zh[0] + second.zh[0]
        return Text(f"{first.en[0]}-{second.en[0]}-{last.en}", numerals + last.zh, numerals + last.ja)
    en, zh, ja = (f"{name} ×{len(meld.tiles)}" for name in tile_names([str(meld.tiles[0])]))
    return Text(en, zh, ja) if meld.exposed else Text(f"{en} concealed", f"{zh}（暗槓）", f"{ja}（暗槓）")
