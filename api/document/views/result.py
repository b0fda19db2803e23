"""The open hand's total and payments, and the facts that can be given with it."""

from collections import Counter
from collections.abc import Iterable
from decimal import Decimal

from sikwu.api.document import tiles
from sikwu.api.document.correcting import kept_amounts
from sikwu.api.document.format import FACE_DOWN, Json
from sikwu.api.document.outcome import Outcome, allows_liable, offered_events, unfed_kongs
from sikwu.api.document.scene import Scene
from sikwu.api.document.views.rules import names
from sikwu.scoring import Payment, Score, ScoredPattern, Unit, Wait
from sikwu.scoring.core.context import SEATS
from sikwu.scoring.core.hand import WAITING_SIZE
from sikwu.scoring.core.names import Text
from sikwu.scoring.core.tiles import TILE_BY_CODE
from sikwu.scoring.game.agreed import totals
from sikwu.scoring.game.payments import without_trailing_zeros
from sikwu.scoring.systems.guangdong import joker_after

_FLOWER_WINS = {7: "seven_flowers", 8: "eight_flowers"}
_MOST_BUTTONS = 21
_USUAL_TOTALS = (1, 2, 4, 5, 8, 9, 12, 16)  # where the totals are too many for a button each


def result_view(scene: Scene, found: Outcome) -> Json:
    score, hand = found.score, tiles.as_scored(scene.hand, scene.hand["layouts"][0])
    is_waiting = hand.size == WAITING_SIZE and "loser" not in scene.hand and found.total is None
    people: dict[str, int] = dict(zip(SEATS, scene.seats.people, strict=True))
    flower_win = _FLOWER_WINS.get(len(hand.bonus))
    result = {
        "total": score.total if score and (score.valid or score.patterns) else found.total,
        "unit": scene.house.system.unit,
        "wins": found.total is not None,
        "may_rise": bool(score and score.questions),
        "is_waiting": is_waiting and not hand.surplus and all(meld.is_well_formed for meld in hand.melds),
        "needs": [*dict.fromkeys(found.needs)],
        "problems": found.problems,
        "seal": found.seal,
        "is_settled": found.is_settled,
        "payments": [
            {
                **vars(one),
                "payer": people.get(one.payer, one.payer),
                "payee": people.get(one.payee, one.payee),
            }
            for one in found.payments
        ],
        "changes": [{"who": people.get(who, who), **rest} for who, rest in _changes(found.payments).items()],
        "flower_win": flower_win if scene.house.options.get(flower_win or "") is False else None,
    }
    if kept := kept_amounts(scene, found):
        paid = sorted(filter(kept.get, kept), key=lambda who: -kept[who])
        result |= {"payments": [], "changes": [{"who": who, "amount": kept[who], "count": 1} for who in paid]}
    return result | _score(score) | {"keeps_amounts": bool(kept)}


def form_view(scene: Scene, found: Outcome) -> Json:
    hand, facts, house, seats = scene.hand, scene.hand["facts"], scene.house, scene.seats
    patterns = {pattern.id: names(Text(pattern.name, pattern.name_zh)) for pattern in house.system.patterns}
    allowed = totals(house)
    game_names = scene.game["names"] if scene.in_game else None
    indicator = facts.get("joker_indicator") if scene.takes("joker_indicator") else None
    is_hidden = FACE_DOWN in tiles.codes_by_id(hand).values()
    return {
        "system": scene.terms[0],
        "system_name": names(house.system.name),
        "in_game": scene.in_game,
        "players": [
            {"person": person, "wind": wind, "name": game_names and game_names[person]}
            for person, wind in sorted(zip(seats.people, SEATS, strict=True))
        ],
        "loser": hand.get("loser"),
        "entry": scene.winners_hand.get("entry"),
        "joins": scene.winners_hand.get("joins", False),
        "number": seats.number,
        "fellow_winners": [entry["who"] for entry in scene.fellow_wins],
        "facts": facts,
        "takes": sorted(house.system.facts),
        "flowers": house.options.get("flowers"),
        "allows_liable": allows_liable(scene),
        "allows_extra_fan": house.system.unit is Unit.FAN,
        "events": [
            {"id": event, "name": patterns[pattern]} for event, pattern in offered_events(scene).items()
        ],
        "held": tiles.held_codes(hand),
        "totals": [*allowed]
        if len(allowed) <= _MOST_BUTTONS
        else [*_USUAL_TOTALS] * (house.system.unit is Unit.FAN),
        "types_total": len(allowed) > _MOST_BUTTONS,
        "joker": indicator and str(joker_after(TILE_BY_CODE[indicator], house)),
        "unfed_kongs": unfed_kongs(scene),
        "asks_hidden_kong": is_hidden and "melds" in found.needs,
        "answers": {
            question.id: {str(one.value).lower(): one.total for one in question.answers}
            for question in (found.score.questions if found.score else ())
            if question.id != "melds"
        },
    }


def _score(score: Score | None) -> Json:
    if score is None:
        return {"message": None, "patterns": [], "waits": [], "jokers": []}
    return {
        "message": score.message and [score.message, score.message_zh, score.message_zh_hans],
        "patterns": [_pattern(pattern, times) for pattern, times in Counter(score.patterns).items()],
        "waits": [*map(_wait, score.waits)],
        "jokers": score.jokers,
    }


def _pattern(pattern: ScoredPattern, times: int) -> Json:
    value = pattern.value**times if pattern.unit is Unit.TIMES else pattern.value * times
    name = [pattern.name, pattern.name_zh, pattern.name_zh_hans]
    return {"id": pattern.id, "name": name, "times": times, "value": value, "unit": pattern.unit}


def _wait(wait: Wait) -> Json:
    answers = (one for question in wait.questions if question.id == "self_draw" for one in question.answers)
    drawn = next(({"total": one.total, "valid": one.valid} for one in answers if one.value), None)
    may_rise = any(question.id != "self_draw" for question in wait.questions)
    return {"code": wait.tile, "total": wait.total, "valid": wait.valid, "may_rise": may_rise, "drawn": drawn}


def _changes(payments: Iterable[Payment]) -> dict[str, Json]:
    """What each player gains or loses, the most gained first. Unnamed `other` players each lose as much."""
    others = 0
    amounts = dict[str, Decimal]()
    for payment in payments:
        amounts[payment.payee] = amounts.get(payment.payee, Decimal(0)) + payment.amount
        amounts[payment.payer] = amounts.get(payment.payer, Decimal(0)) - payment.amount
        others += payment.payer == "other"
    counts = {who: others if who == "other" else 1 for who in sorted(amounts, key=lambda who: -amounts[who])}
    return {
        who: {"amount": without_trailing_zeros(amounts[who] / count), "count": count}
        for who, count in counts.items()
    }
