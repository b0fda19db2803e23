"""What follows from a state: the table, the rules in force, and the deal that is open."""

from dataclasses import dataclass, field, replace

from sikwu.api.document.format import Draft, Hand, State, id_from
from sikwu.api.document.refusal import RefusedError
from sikwu.api.document.rules import Rules, are_same
from sikwu.scoring import HouseRules
from sikwu.scoring.game.events import Deal, Game, Win
from sikwu.scoring.game.replay import State as Table
from sikwu.scoring.game.replay import replay, without_game


class MissingBlobsError(Exception):
    """The phone is to send the action again, with the blobs that `args` names."""


@dataclass
class Scene:
    state: State
    host: HouseRules | None = None
    blobs: dict[str, str] = field(default_factory=dict)  # those that came with the action, or that it made
    now: str = ""
    revision: int = 0
    replayed: tuple[Game, list[Table]] | None = None
    notice: str | None = None  # the page's word for what the action did, where the screen may not show it
    left_out: list[str] = field(default_factory=list)  # its words for the parts of a file that were not taken

    @property
    def game(self) -> Game:
        if self.state.game is None:
            raise RefusedError("no_game")
        return self.state.game

    @property
    def tables(self) -> list[Table]:
        """After each of the game's events."""
        if self.replayed is None or self.replayed[0] is not self.game:
            self.replayed = self.game, replay(self.game)
        return self.replayed[1]

    @property
    def is_playing(self) -> bool:
        return self.state.game is not None and not self.tables[-1].is_over

    @property
    def rules(self) -> Rules:
        return Rules(self.state.settings, self.host)

    @property
    def live_table(self) -> Table:
        """For the next hand. A running game has its own rules."""
        return self.tables[-1] if self.is_playing else without_game(self.rules.next_house(self.rules.system))

    @property
    def newer_house(self) -> HouseRules | None:
        """The next game's rules, if the game that is over has others and could take these."""
        if self.state.game is None or self.is_playing:
            return None
        own = self.tables[-1].house
        newer = self.rules.next_house(own.system.id)
        return newer if newer.seats == own.seats and not are_same(newer, own) else None

    @property
    def draft(self) -> Draft:
        return self.state.correction or self.state.draft

    @property
    def hand(self) -> Hand:
        """The tiles on the screen."""
        return self.draft.loser.hand if self.draft.loser else self.draft.hand

    @property
    def table(self) -> Table:
        return self.table_for(self.draft)

    @property
    def past_deal(self) -> Deal | None:
        """The one that is being corrected."""
        event = self.draft.event and self.game.events[self.place_of(self.draft.event)]
        return event if isinstance(event, Deal) else None

    @property
    def fellow_wins(self) -> list[Win]:
        """The other wins on the open hand's discard."""
        wins = self.past_deal.wins if self.past_deal else ()
        return [win for place, win in enumerate(wins) if place != self.draft.win]

    @property
    def rival(self) -> Deal | None:
        """The deal that another phone has recorded, while it is not settled whether the open hand is that."""
        events = self.game.events if self.state.game and self.draft.is_overtaken else ()
        return next((one for one in events if isinstance(one, Deal) and one.id == self.draft.rival), None)

    def before_rival(self) -> "Scene":
        """With that deal's winds and facts, so that the open hand can be compared with it."""
        if (rival := self.rival) is None:
            return self
        place, draft = self.place_of(rival.id), replace(self.draft, facts=dict(rival.facts))
        game = replace(self.game, events=self.game.events[:place])
        return replace(
            self, state=replace(self.state, game=game, draft=draft), replayed=(game, self.tables[:place])
        )

    def table_for(self, draft: Draft) -> Table:
        return self.tables[self.place_of(draft.event) - 1] if draft.event else self.live_table

    def place_of(self, event: str) -> int:
        for place, one in enumerate(self.game.events):
            if one.id == event:
                return place
        raise RefusedError("gone")

    def new_id(self, *sources: object) -> str:
        return id_from(self.state.game and self.state.game.id, self.now, self.revision, *sources)

    def texts_of(self, *blobs: str) -> list[str]:
        if any(blob not in self.blobs for blob in blobs):
            raise MissingBlobsError(*blobs)
        return [self.blobs[blob] for blob in blobs]
