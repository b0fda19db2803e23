"""The stored form of the document. Nothing that can be worked out is stored, except the amounts agreed.

Pictures and past games are blobs, which the phone stores beside the document. It holds only their ids.
"""

from hashlib import sha256
from typing import Annotated, Any, Literal, NotRequired, TypedDict

from sikwu.scoring.core.facts import MAX_HORSES, MAX_KONGS
from sikwu.scoring.core.hand import MOST_TILES
from sikwu.scoring.game.ledger import LONGEST_NAME, MOST_PEOPLE, MOST_RESULTS
from sikwu.scoring.scorer import MOST_LAYOUTS
from sikwu.scoring.systems.extra_fan import MOST_EXTRA_FAN

FORMAT = 2
FACE_DOWN = "x"

Json = dict[str, Any]
Code = Annotated[str, "[1-9][mps]|[1-7]z|[1-8]f"]
PlayingCode = Annotated[str, "[1-9][mps]|[1-7]z"]
ShownCode = Annotated[str, "[1-9][mps]|[1-7]z|[1-8]f|x"]
BlobId = Annotated[str, "blob-[0-9a-f]{16}"]
Money = Annotated[str, r"-?[0-9]{1,20}(\.[0-9]{1,12})?"]
Typed = Annotated[str, ".{0,200}"]  # as the player left it in a field
Place = Annotated[int, range(10**6)]
Person = Annotated[int, range(MOST_PEOPLE)]  # a place in the game's names; with no game, East to North
Four = range(4, 5)
SystemId = Literal["hong-kong", "guangdong", "classical"]
Language = Literal["en", "zh-Hant", "zh-Hans"]
WindName = Literal["east", "south", "west", "north"]
Source = Person | Literal["wall", "discard"]
Feed = Person | Literal["added"]  # who discarded into a kong, or that it was added to a pung


class Kong(TypedDict):
    player: Person
    feed: Feed | Literal["concealed"]


class Facts(TypedDict, total=False):
    winner: Person
    source: Source
    round: WindName
    winning_tile: PlayingCode
    liable: Person | Literal["someone"]
    events: list[Typed]
    extra_fan: Annotated[int, range(-MOST_EXTRA_FAN, MOST_EXTRA_FAN + 1)]
    total: Typed  # of a hand with no tiles
    losers: dict[Annotated[str, "[0-9]"], Typed]  # by person
    joker_indicator: PlayingCode
    horses: Annotated[list[PlayingCode], range(MAX_HORSES + 1)]
    kongs: Annotated[list[Kong], range(MAX_KONGS + 1)]  # noted during play
    feeds: dict[PlayingCode, Feed]  # of the exposed kongs among the hand's tiles


class HeldTile(TypedDict):
    id: Place
    code: ShownCode
    seen: NotRequired[Place]  # its place in the photo's list
    entered_with: NotRequired[Place]  # the first tile of a set that was entered with one tap


class Set(TypedDict):
    """A declared set. One that has lost a tile is not scored as a set until another fills the gap."""

    tiles: Annotated[list[Place], range(5)]
    exposed: bool


class SeenTile(TypedDict):
    code: ShownCode
    box: Annotated[list[float], Four]
    role: Typed
    readable: bool
    rivals: list[ShownCode]
    crop: BlobId | None


class Doubt(TypedDict):
    kind: Typed
    tiles: list[Place]
    hands: list[Annotated[str, ".{0,500}"]]  # other hands that the photo may show


class Photo(TypedDict):
    blob: BlobId | None
    size: Annotated[list[float], range(2, 3)]
    hand: Annotated[str, ".{0,500}"]
    tiles: Annotated[list[SeenTile], range(201)]
    doubts: Annotated[list[Doubt], range(201)]
    checked: list[Place]  # tiles that the player has set, confirmed or removed
    settled: list[Place]  # doubts


class Earlier(TypedDict):
    """The hand that this one replaced. Its facts come back if a photo turns out to be a retake."""

    codes: list[ShownCode]
    doubted: bool
    facts: Facts


class Hand(TypedDict):
    tiles: Annotated[list[HeldTile], range(4 * MOST_TILES)]  # in the order entered
    layouts: Annotated[list[list[Set]], range(1, MOST_LAYOUTS + 1)]  # several, while the melds are unclear
    facts: Facts
    photo: Photo | None
    earlier: Earlier | None
    loser: NotRequired[Person]  # whose tiles these are, if not the winner's
    entry: NotRequired[Place]  # the entry that this corrects
    joins: NotRequired[bool]  # it wins on the discard that the entry before it took


class Entry(TypedDict):
    kind: Literal["win", "draw", "false_win", "adjustment", "seats"]
    changes: Annotated[list[Money], range(MOST_PEOPLE + 1)]  # by person
    who: NotRequired[Person]  # the winner, or the offender
    rules: NotRequired[SystemId]
    house: NotRequired[Json]  # the house rules that it was paid under
    total: NotRequired[int]
    hand: NotRequired[Annotated[str, ".{0,500}"]]
    facts: NotRequired[Facts]
    joins: NotRequired[bool]
    chairs: NotRequired[Annotated[list[Person], Four]]


class Game(TypedDict):
    started: Typed  # an ISO 8601 time, if known
    rules: SystemId
    names: Annotated[list[Annotated[str, f".{{1,{LONGEST_NAME}}}"]], range(4, MOST_PEOPLE + 1)]
    entries: Annotated[list[Entry], range(MOST_RESULTS + 1)]
    ended: bool
    plays_on: bool  # past the end that the rules give


class PastGame(TypedDict):
    blob: BlobId
    started: Typed
    names: list[Typed]


class Settings(TypedDict):
    rules: SystemId | None
    language: Language | None
    house: dict[SystemId, Json]
    overrules: BlobId | None  # a hash of the host's rules, if the player chose their own instead


class Example(TypedDict):
    crop: BlobId
    tile: Code


class Step(TypedDict):
    name: Typed
    patch: list[Any]
    topic: Typed  # steps on one topic may be undone as one


class State(TypedDict):
    """What undo and redo change."""

    settings: Settings
    game: Game | None
    hand: Hand
    aside: Annotated[list[Hand], range(3)]  # hands that wait while a loser's or a past one is open
    past: list[PastGame]
    memory: list[Example]


class Document(TypedDict):
    format: Literal[2]
    revision: Annotated[int, range(2**53)]
    state: State
    undo: list[Step]
    redo: list[Step]


def new_hand(facts: Facts | None = None) -> Hand:
    return {"tiles": [], "layouts": [[]], "facts": facts or {}, "photo": None, "earlier": None}


def new_document() -> Document:
    settings: Settings = {"rules": None, "language": None, "house": {}, "overrules": None}
    state: State = {
        "settings": settings,
        "game": None,
        "hand": new_hand(),
        "aside": [],
        "past": [],
        "memory": [],
    }
    return {"format": 2, "revision": 0, "state": state, "undo": [], "redo": []}


def blob_id(text: str) -> str:
    return f"blob-{sha256(text.encode()).hexdigest()[:16]}"
