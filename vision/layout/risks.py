"""Every way in which the chosen hand may be wrong, with its odds."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sikwu.scoring.core.hand import COPIES, MOST_SETS, Hand, Meld
from sikwu.scoring.core.tiles import Tile
from sikwu.scoring.melds import regrouped
from sikwu.scoring.scorer import MOST_LAYOUTS
from sikwu.vision.core.arrays import Floats
from sikwu.vision.core.detections import Detections
from sikwu.vision.layout.groups import CLOSE, REMOTE, Boxes, Group, grouped, with_backs_turned_down
from sikwu.vision.layout.network import LayoutNetwork
from sikwu.vision.layout.parts import LOST, Beliefs, Mark, Part
from sikwu.vision.layout.play import Play
from sikwu.vision.layout.search import Candidate, FaceOdds, HandState, Trait, candidates, weighed

_WEAK = 0.5  # a face that is likelier wrong than right is always doubted, lest a guess make a sure win
_WEAK_IF_RECALLED = 0.75  # above what an example that may be misnamed can give a face


class Cause(IntEnum):
    """Each has a fitted scale for its odds, in this order."""

    CUT_TILE, CUT_BONUS, MISSED_TILE, MISSED_BONUS = LOST
    WRONG_SIZE = auto()
    KONG = auto()  # a pung may be one, or the reverse
    MEMBERSHIP = auto()
    EXPOSURE = auto()
    MISREAD = auto()
    UNREADABLE = auto()
    REREAD = auto()  # the rules overruled the reader
    SURPLUS = auto()
    NO_MELD = auto()


class Risk(NamedTuple):
    cause: Cause
    odds: float
    boxes: Boxes = ()
    hands: tuple[Hand, ...] = ()  # what the hand may be instead
    faces: tuple[Tile, ...] = ()  # what the one box may be instead
    always_report: bool = False  # policy: it is a doubt whatever its odds, and does not change them


@dataclass(frozen=True, eq=False)
class Weighing:
    """The hand that was chosen, and all that it was chosen from."""

    detections: Detections
    network: LayoutNetwork
    beliefs: Beliefs
    groups: list[Group]
    odds: FaceOdds
    shares: dict[Candidate, float]
    best: Candidate

    @property
    def rivals(self) -> Iterator[tuple[Candidate, float]]:
        """The candidates that give another hand, likeliest first, with their odds against the best."""
        agreed = sum(share for one, share in self.shares.items() if one.hand == self.best.hand)
        # Among discards one may complete a ready hand by chance, so there a win does not vouch for its tile.
        discards = self.best.state is HandState.WINS and self.detections.readable.sum() > len(self.best.faces)
        for one, share in sorted(self.shares.items(), key=lambda item: -item[1]):
            if one.hand != self.best.hand:
                by_eye = one.seen / self.best.seen if discards and one.state is HandState.READY else 0
                yield one, max(share / agreed, by_eye)

    @cached_property
    def signs_of_loss(self) -> Floats:
        """Boxes x kinds of lost tile. The only playing tile that a win can lack is a kong's fourth."""
        best, signs = self.best, np.zeros((len(self.detections), len(LOST)))
        for group, one in zip(self.groups, best.assignments, strict=True):
            boxes = [*one.playing, *one.bonus]
            signs[boxes] = self.beliefs.marks[boxes, : len(LOST)]
            meld = best.meld(one) if group.is_set else None
            if best.state is HandState.WINS and not (meld and meld.tiles == meld.tiles[:1] * 3):
                signs[np.ix_(boxes, [Mark.CUT_TILE, Mark.MISSED_TILE])] = 0
        return signs

    def lost(self) -> Floats:
        """For each kind of lost tile, the odds of one by the eye alone."""
        chances = self.signs_of_loss.sum(0).clip(0, 1 - CLOSE)
        odds: Floats = chances / (1 - chances)
        return odds


def weigh(detections: Detections, play: Play, network: LayoutNetwork) -> Weighing | None:
    """None if no tile that lies face up is likely to be part of a hand."""
    if not detections.face_up.any():
        return None
    beliefs = network.beliefs(detections, play)
    detections = with_backs_turned_down(detections, beliefs)
    groups = grouped(detections, beliefs)
    odds = FaceOdds(detections.faces, float(network.weights["sharpness"]), _redness(detections, play))
    if not (found := [one for one in candidates(groups, odds, play) if one.faces]):
        return None
    shares = dict(zip(found, weighed(found, network.weights["traits"].tolist()), strict=True))
    best = max(found, key=lambda one: (one.is_close, shares[one]))
    return Weighing(detections, network, beliefs, groups, odds, shares, best)


def _redness(detections: Detections, play: Play) -> Floats:
    """With a reader that cannot tell colour, any five may be the red one of its four, and so is doubted."""
    if not play.red_fives:
        return np.zeros(len(detections))
    return detections.red if detections.red.any() else np.full(len(detections), 1 / COPIES)


def risks(weighing: Weighing) -> list[Risk]:
    by_cause = defaultdict(list)
    for rival, odds in weighing.rivals:
        cause, boxes = _difference(weighing.best, rival)
        by_cause[cause].append((rival, Risk(cause, odds, boxes, (rival.hand,))))
    return [
        *_oddities(weighing.best),
        *_lost_tiles(weighing),
        *_misreadings(weighing, by_cause[Cause.MISREAD]),
        *_merged([risk for _, risk in by_cause[Cause.KONG]]),
        *_merged([risk for _, risk in by_cause[Cause.MEMBERSHIP]]),
        *_exposure(weighing, [risk for _, risk in by_cause[Cause.EXPOSURE]]),
    ]


def _difference(best: Candidate, rival: Candidate) -> tuple[Cause, Boxes]:
    regrouping = [
        one.playing for one, other in zip(best.assignments, rival.assignments, strict=True) if one != other
    ]
    if _tiles(best.hand) == _tiles(rival.hand):
        return Cause.EXPOSURE, sum(regrouping, ())
    if best.boxes != rival.boxes:
        return Cause.MEMBERSHIP, tuple(best.boxes ^ rival.boxes)
    if changed := tuple(box for box, face in best.faces.items() if rival.faces[box] is not face):
        return Cause.MISREAD, changed
    return Cause.KONG, sum(regrouping, ())


def _tiles(hand: Hand) -> tuple[object, ...]:
    return hand.playing_tiles, hand.bonus, hand.hidden_kongs


def _merged(found: list[Risk]) -> Iterator[Risk]:
    """One risk for several of one cause, naming those that come close to the likeliest."""
    if found:
        named = [risk for risk in found if risk.odds >= CLOSE * found[0].odds][:MOST_SETS]
        boxes = tuple({box for risk in named for box in risk.boxes})
        hands = tuple(dict.fromkeys(hand for risk in named for hand in risk.hands))
        yield Risk(found[0].cause, sum(risk.odds for risk in found), boxes, hands)


def _oddities(best: Candidate) -> Iterator[Risk]:
    """What no legal hand has. It may still be how the tiles lie, so the odds are the fitted scale alone."""
    if best.state in (HandState.OVERFULL, HandState.WRONG_SIZE):
        yield Risk(Cause.WRONG_SIZE, 1, always_report=True)
    for face in best.hand.surplus:
        copies = tuple(box for box in best.faces if best.faces[box] is face)
        yield Risk(Cause.SURPLUS, 1, copies, always_report=True)
    for one in best.assignments:
        meld = None if one.part is Part.HELD else best.meld(one)
        if one.broken or (meld and not meld.is_well_formed):
            yield Risk(Cause.NO_MELD, 1, one.playing, always_report=True)
        elif meld and sum(box in best.faces for box in one.playing) == COPIES - 1 and not meld.exposed:
            # Its one back may be a shadow, or a covered tile.
            yield Risk(Cause.KONG, 1, one.playing, always_report=True)


def _lost_tiles(weighing: Weighing) -> Iterator[Risk]:
    """The hand's shape bears on these: a win is seldom short of a tile, and a ready hand often is."""
    scales, unseen = np.exp(weighing.network.weights["lost"][:, weighing.best.state])
    for mark, odds in zip(LOST, (scales * weighing.lost() + unseen).tolist(), strict=True):
        signs = weighing.signs_of_loss[:, mark]
        beside = tuple(np.flatnonzero(2 * signs > signs.max()).tolist())
        # A winning tile that was missed altogether leaves no sign, and the player would lose the win.
        yield Risk(
            Cause(mark),
            odds,
            beside,
            always_report=mark is Mark.MISSED_TILE and weighing.best.state is HandState.READY,
        )


def _misreadings(weighing: Weighing, rivals: list[tuple[Candidate, Risk]]) -> Iterator[Risk]:
    best, weights = weighing.best, weighing.network.weights["traits"].tolist()
    melded = {box for one in best.assignments if one.part is not Part.HELD for box in one.playing}
    # Faces too remote to have been tried are taken to spoil the win, and any meld that they are in.
    spoiling = weights[HandState.LOSES] - weights[HandState.WINS] if best.state is HandState.WINS else 0
    seen = weighing.detections
    readable, strengths = seen.readable.tolist(), seen.presence[:, None] * seen.faces
    for box, face in best.faces.items():
        tried: dict[Tile, float] = defaultdict(float)
        for rival, risk in rivals:
            if box in risk.boxes:
                tried[rival.faces[box]] += risk.odds
        weight = (spoiling + weights[Trait.IMPOSSIBLE] * (box in melded)) * (face < Tile.PLUM)
        odds = max((1 / weighing.odds.shares.item(box, face) - 1) * math.exp(weight), sum(tried.values()))
        red = best.redness(box)
        odds += min(red, 1 - red) / max(red, 1 - red)
        cause = (
            Cause.UNREADABLE if not readable[box] else Cause.REREAD if box in best.reread else Cause.MISREAD
        )
        faces = tuple(sorted(tried, key=tried.__getitem__, reverse=True))
        weak = strengths.item(box, face) < (_WEAK_IF_RECALLED if seen.recalled else _WEAK)
        yield Risk(cause, odds, (box,), faces=faces, always_report=weak or cause is not Cause.MISREAD)


def _exposure(weighing: Weighing, rivals: list[Risk]) -> Iterator[Risk]:
    """A set whose exposure the table does not show is as likely to be either."""
    best, doubtful = weighing.best, []
    unsettled = weighing.beliefs.marks[:, Mark.UNSETTLED].tolist()
    for group, one in zip(weighing.groups, best.assignments, strict=True):
        meld = best.meld(one) if group.is_set and one.part is not Part.CONCEALED_KONG else None
        if meld and meld.is_well_formed:
            chance, held = (
                sum(unsettled[box] for box in one.playing) / len(one.playing),
                one.part is Part.HELD,
            )
            if meld.is_chow and not best.play.claims_chows:
                chance = not held
            if chance > REMOTE and not (held and meld.is_kong):
                doubtful.append((chance / (2 - chance), one.playing, meld, held))
    doubtful = sorted(doubtful, reverse=True)[:MOST_SETS]
    greatest = max((0, *(odds for odds, *_ in doubtful), *(risk.odds for risk in rivals)))
    hands, boxes, against = [best.hand], list[int](), 1.0
    for odds, playing, meld, held in doubtful:
        others = [_toggled(hand, meld, held) for hand in (hands if odds > CLOSE * greatest else hands[:1])]
        # A set that breaks up a winning hand was not declared.
        if best.state is not HandState.WINS or best.play.is_complete(others[0]):
            against *= 1 + odds
            if odds > CLOSE * greatest:
                hands, boxes = hands + others, [*boxes, *playing]
    for risk in rivals:
        if risk.odds > CLOSE * greatest:
            hands, boxes = [*hands, *risk.hands], [*boxes, *risk.boxes]
    others = [*dict.fromkeys(hands)][1:MOST_LAYOUTS]
    yield Risk(
        Cause.EXPOSURE, against - 1 + sum(risk.odds for risk in rivals), tuple({*boxes}), tuple(others)
    )


def _toggled(hand: Hand, meld: Meld, held: bool) -> Hand:
    melds = [*hand.melds]
    if held:
        melds.append(meld)
    else:
        melds.remove(meld)
        if meld.is_kong:  # concealed or not, a kong is declared
            melds.append(meld._replace(exposed=False))
    return regrouped(hand, tuple(melds))


def calibrated(found: list[Risk], scales: Floats) -> list[Risk]:
    """Each cause's odds, times the scale that was fitted for it."""
    return [risk._replace(odds=risk.odds * scales.item(risk.cause)) for risk in found]


def confidence(found: list[Risk]) -> float:
    return 1 / math.prod(1 + risk.odds for risk in found)
