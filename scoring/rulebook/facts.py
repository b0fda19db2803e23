"""The facts of a win that the tiles do not show. Each system lists those that it takes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Final, Self

from sikwu.scoring.core.hand import Hand
from sikwu.scoring.core.names import Text
from sikwu.scoring.core.seats import Wind
from sikwu.scoring.core.tiles import Tile

if TYPE_CHECKING:
    from sikwu.scoring.rulebook.system import HouseRules

SOMEONE: Final = "someone"  # a player whose seat is not given
NOBODY: Final = "nobody"


class Context(SimpleNamespace):
    """Has an attribute for each of a system's facts. One that can be asked is `None` until it is known."""

    seat: Wind | None
    round: Wind | None
    self_draw: bool | None
    winning_tile: Tile | None
    discarder: Wind | None
    winner: bool | None = True  # false for a loser's hand, in a system that scores those
    joker: Tile | None = None
    other_winners: tuple[Wind, ...] = ()  # on the same discard
    # What the shared checks read, for a system that lacks these facts.
    flowers: bool | None = None
    liable: str | None = None
    last_tile = robbing_kong = kong_replacement = double_kong = heavenly = earthly = human = False

    def but(self, **facts: Any) -> Self:
        changed = type(self)()
        vars(changed).update(vars(self), **facts)
        return changed


class Kind(StrEnum):
    """Decides how a fact is read, and which control the page shows for it."""

    SWITCH = auto()
    COUNT = auto()
    CHOICE = auto()
    WIND = auto()
    TILE = auto()
    TILES = auto()
    MELDS = auto()
    PLAYER = auto()
    PLAYERS = auto()
    SCORES = auto()  # for each loser, a number or that player's tiles
    KONGS = auto()
    PATTERNS = auto()  # some of the table's own


class Scope(StrEnum):
    HAND = auto()  # the winning hand's
    AGREED = auto()  # given with the total, when a win is recorded without its tiles
    DEAL = auto()  # lasts until the deal is recorded, whatever happens to the tiles
    DRAW = auto()  # of a deal that nobody won
    GAME = auto()  # a game keeps it from deal to deal, so it is given only outside one


@dataclass(frozen=True, eq=False)
class Fact:
    id: str
    kind: Kind
    name: Text
    description: str
    scope: Scope = Scope.HAND
    # With a question, it is asked when it is missing and an answer would change the verdict.
    question: Text | None = None
    # The possible answers, if not all that its kind has. With none, it is not asked of that hand.
    answers: Callable[[Hand, Context, "HouseRules"], Sequence[Any]] | None = None
    # It adds as much whatever the other answers are, so its answers are tried apart from theirs.
    is_additive: bool = False
    pays: bool = False  # it bears on the payments, so a win without tiles takes it too
    pattern: str = ""  # the one that it earns; it is offered only while that is played
    applies: Callable[[Context, "HouseRules"], bool] | None = None  # to this table and these other facts
    least: int = 0
    most: int = 99  # a count, or a number of tiles
    # How many tiles it usually has. Fewer are scored as given, but the page first asks whether that is all.
    expected: Callable[[Hand, Context], int] | None = None
    choices: tuple[tuple[str, Text], ...] = ()  # for a player, what may be said in place of one
    is_inferred: bool = False  # when missing, by the system's `infer`; the page has no control for it
    listed_in: str = ""  # a fact of the deal, which lists the winner exactly when this is true
    often_with: str = ""  # a switch. While that is on, the page keeps this event in sight
    includes: str = ""  # another list of players, who count as being in this one
    may_be_unknown: bool = False  # though it is never asked, missing is not the same as empty
    harmless: tuple[object, ...] = (False,)  # values that a system without this fact may ignore

    @property
    def default(self) -> Any:
        return None if self.question or self.is_inferred or self.may_be_unknown else self.empty

    @property
    def empty(self) -> Any:
        return _EMPTY.get(self.kind)

    def is_offered(self, context: Context, house: "HouseRules") -> bool:
        if self.pattern and self.pattern not in house.patterns:
            return False
        return self.applies is None or self.applies(context, house)


_EMPTY: dict[Kind, object] = {
    Kind.SWITCH: False,
    Kind.COUNT: 0,
    **dict.fromkeys((Kind.TILES, Kind.PLAYERS, Kind.SCORES, Kind.KONGS, Kind.PATTERNS), ()),
}


def event(fact: str, name: Text, description: str, pattern: str = "") -> Fact:
    """Something rare, which counts only if it is given, and earns `pattern` or the one with its own id."""
    return Fact(fact, Kind.SWITCH, name, description, pattern=pattern or fact)


# fmt: off
SEAT = Fact(
    "seat", Kind.PLAYER, Text("Seat", "門風", "自風"), "The player's seat wind: east, south, west or north.",
    question=Text("What is the winner's seat wind?", "贏家坐哪個門風？", "和了者の自風は？"), pays=True)
ROUND = Fact(
    "round", Kind.WIND, Text("Round wind", "圈風", "場風"), "The round wind.", Scope.GAME,
    question=Text("What is the round wind?", "現在是哪個圈風？", "場風は？"))
SELF_DRAW = Fact(
    "self_draw", Kind.SWITCH, Text("Self-drawn", "自摸", "ツモ"),
    "Whether the winning tile was drawn from the wall.",
    question=Text("Was the winning tile self-drawn?", "是自摸嗎？", "ツモ和了ですか？"), pays=True)
WINNING_TILE = Fact(
    "winning_tile", Kind.TILE, Text("Winning tile", "贏的那張牌", "和了牌"),
    "The tile that completed the hand, such as 5p.",
    question=Text("Which tile won the hand?", "贏的是哪張牌？", "和了牌はどれですか？"),
    answers=lambda hand, context, house: sorted(set(hand.concealed)))
MELDS = Fact(
    "melds", Kind.MELDS, Text("Claimed sets and kongs", "明牌和槓", "鳴きとカン"),
    "Every declared set, such as '(9999p) [777z]', or 'none'.",
    question=Text("Which sets were claimed, or are kongs?", "哪幾組是明牌或槓？",
                  "鳴いた面子とカンはどれですか？"))
GATHERED = Fact(
    "gathered", Kind.SWITCH, Text("Pushed together", "排成一行", "一列に寄せた"),
    "The sets lie pushed together, so any may have been claimed. A photo of one row says so.",
    is_inferred=True)
CLAIMED = Fact(
    "claimed", Kind.SWITCH, Text("Claimed a tile", "有明牌", "鳴きあり"),
    "Whether any set was claimed. Where that is all that matters, it does in place of the melds.",
    question=Text("Did you claim any tile?", "有沒有明牌？", "鳴きましたか？"), is_inferred=True)
DISCARDER = Fact(
    "discarder", Kind.PLAYER, Text("Discarder", "打出的人", "放銃者"),
    "The seat that discarded the winning tile, or was robbed of it.", pays=True)
OWN_PATTERNS = Fact(
    "own_patterns", Kind.PATTERNS, Text("The table's own patterns", "本桌自定牌型", "ローカル役"),
    "Which of the house rules' own patterns the hand has, by name, with commas between them.",
    applies=lambda context, house: bool(house.options["own_patterns"]))
# Every system takes these.
COMMON_FACTS = (MELDS, SEAT, ROUND, SELF_DRAW, WINNING_TILE, DISCARDER, GATHERED, CLAIMED, OWN_PATTERNS)

FLOWERS = Fact(
    "flowers", Kind.SWITCH, Text("Flowers", "花牌", "花牌"), "Whether the table plays with flowers.",
    question=Text("Does the table play with flowers?", "這桌用花牌嗎？", "花牌を使いますか？"),
    harmless=(False, True))
LIABLE = Fact(
    "liable", Kind.PLAYER, Text("Pays for all", "包牌", "責任払い"),
    "The seat that pays for everyone, or 'someone' or 'nobody'.", pays=True,
    choices=((SOMEONE, Text("Someone", "有人包", "あり")), (NOBODY, Text("Nobody", "沒有人", "なし"))),
    harmless=(NOBODY,))
STREAK = Fact(
    "streak", Kind.COUNT, Text("Dealer's streak", "連莊", "連荘"),
    "How many times in a row the dealer has stayed.", Scope.GAME, pays=True, most=1000, harmless=(0,))
EXTRA_FAN = Fact(
    "extra_fan", Kind.COUNT, Text("Add or take, by agreement", "議定加減", "取り決めの増減"),
    "What the table agrees to add to this hand, or to take from it.", least=-99)

LAST_TILE = event(
    "last_tile", Text("Last tile", "海底撈月", "海底・河底"),
    "Won on the last tile of the wall, or the last discard.")
ROBBING_KONG = event(
    "robbing_kong", Text("Robbing a kong", "搶槓", "槍槓"), "Won on a tile being added to an exposed pung.")
KONG_REPLACEMENT = event(
    "kong_replacement", Text("Kong replacement", "槓上開花", "嶺上開花"),
    "Won on the tile drawn after a kong.")
DOUBLE_KONG = event(
    "double_kong", Text("Kong on kong", "槓上槓", "連槓開花"),
    "Won on the tile drawn after a second kong in a row.")
HEAVENLY = event(
    "heavenly", Text("Heavenly hand", "天糊", "天和"), "The dealer's dealt hand.", "heavenly_hand")
EARTHLY = event(
    "earthly", Text("Earthly hand", "地糊", "地和"),
    "Won on the dealer's first discard or on one's first draw, as the system has it.", "earthly_hand")
HUMAN = event(
    "human", Text("Human hand", "人糊", "人和"), "Won on a discard in the first go-round.", "human_hand")
# fmt: on
