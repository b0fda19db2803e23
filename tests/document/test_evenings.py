"""Random evenings in every system. All that is tapped comes from the view, and so from the declarations."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from sikwu.api.document.actions import ACTIONS
from sikwu.api.document.codec import structured
from sikwu.scoring import house_rules
from sikwu.scoring.game.editing import recorded
from sikwu.scoring.game.events import Amounts, Deal, Game
from sikwu.scoring.game.replay import replay
from sikwu.scoring.house import system_named
from sikwu.scoring.systems import SYSTEMS

TEXTS = ["0", "3", "8", "40", "2.5", "", "x"]
HOSTS = [None, {"stake": 7}, {"stake": 3, "players": 3}, {"rules": SYSTEMS[1].id}]


class Evening:
    def __init__(self, page, system, seed):
        self.page, self.random, self.done = page, random.Random(seed), Counter()
        self.pick, self.files = self.random.choice, []
        self.hands = [one.example.hand for one in system.patterns if one.example]
        # Half are worth more or less as the winds move, so that corrections move money.
        windy = "234m55m [111z] [222z] [999m]" + " 678m" * (house_rules(None, system.id).setup.sets - 4)
        self.hands += [windy] * len(self.hands)
        self.states = [page.do("set_system", system=system.id).state]
        self.act("set_option", system=system.id, option="multiple_winners", value=True)
        self.act("set_option", system=system.id, option="players", value=4 - seed % 2)
        self.start()

    def start(self):
        [players] = [one["value"] for one in self.page.view["rules"]["options"] if one["id"] == "players"]
        self.act("start", names=[*"ABCD"][:players])

    def act(self, name, **fields):
        """Every change is one revision, cannot be made twice, and is undone and redone exactly."""
        page = self.page
        before, shown = page.document, page.view
        reply = page.attempt(name, **fields)
        if reply["problem"] and reply["problem"]["moves"]:
            reply = page.attempt(name, **fields, confirmed=True)
            self.done["moved"] += 1
        if (after := page.document) == before:
            return False
        assert (reply["outcome"], after["revision"]) == ("done", before["revision"] + 1)
        self.done[name] += 1
        if name in ("undo", "redo"):
            assert page.state in self.states
            return True
        self.states.append(page.state)
        if name in ("record", "draw", "delete", "load") or self.random.random() < 0.1:
            assert page.ask({"do": "undo", "revision": shown["revision"]})["outcome"] == "stale"
            assert page.do("undo").state in (self.states if name.startswith("type_") else [before["state"]])
            assert page.do("redo").document == after | {"revision": page.view["revision"]}
        if name == "record":
            self.check_amounts(shown)
        return True

    def check_amounts(self, shown):
        form, entries = shown["form"], self.page.entries
        rows = [one for one in entries if one["event"] == (form["event"] or entries[-1]["event"])]
        paid = {one["who"]: one["amount"] for one in shown["result"]["changes"] if one["amount"]}
        paid.pop("pot", None)
        assert (rows[form["win"]]["changes"], rows[form["win"]]["total"]) == (paid, shown["result"]["total"])
        self.done["with tiles" if rows[form["win"]]["hand"] else "without tiles"] += 1

    def people(self):
        form = self.page.view["form"]
        return [
            one["person"]
            for one in form["players"]
            if one["person"] not in (form["winner"], *form["fellow_winners"])
        ]

    def operate(self, control):
        fact, kind, offers = control["fact"], control["kind"], [one["value"] for one in control["offers"]]
        if kind == "scores":
            for person in offers:
                self.act("type_loser", person=person, text=str(self.random.randrange(50)))
        elif control["feeds"]:
            for feed in control["feeds"]:
                self.act("set_feed", code=feed["code"], feed=self.pick([*self.people(), "added"]))
        elif kind == "kongs":
            self.act(
                "note_kong",
                fact=fact,
                player=self.pick(self.people()),
                feed=self.pick(["added", *self.people()]),
            )
        elif kind in ("players", "patterns"):
            self.act("tick", fact=fact, item=self.pick(offers), on=self.random.random() < 0.8)
        elif kind == "tiles" and control["is_asked"] and control["value"]:
            self.act("no_more_tiles", fact=fact)
        elif kind == "tiles":
            self.act("place_tile", fact=fact, place=0, code=self.pick(["1p", "9s", "1z"]))
        elif kind == "count" and not offers:
            self.act("count", fact=fact, by=self.pick([1, -1]))
        else:
            self.act("set_fact", fact=fact, value=self.pick(offers or (["8p"] if kind == "tile" else [True])))

    def answer(self):
        for _ in range(8):
            form, need = self.page.view["form"], [*self.page.needs, None][0]
            if need == "winner":
                self.act("set_fact", fact="seat", value=self.pick(self.people()))
            elif need == "source" or (need is None and form["source"] is None):
                self.act("set_source", source=self.pick([*self.people(), "wall", "wall"]))
            elif need == "total":
                self.act("set_total", text=str(self.pick(form["totals"][-6:] or [30])))
            elif control := self.page.control(need):
                self.operate(control)

    def operate_any(self, *parts):
        if controls := [one for one in self.page.view["form"]["controls"] if one["part"] in parts]:
            self.operate(self.pick(controls))

    def play(self):
        self.act("play_on")
        self.act("go_back")
        self.operate_any("deal")
        if (chance := self.random.random()) < 0.15:
            self.operate_any("draw")
            self.act("draw", drops_hand=True)
        elif chance < 0.2:
            self.act("false_win", person=self.pick(self.people()), amount=self.pick(["", "5"]))
        else:
            self.act("photo", **self.page.seen(self.pick(self.hands))) if chance < 0.7 else self.act(
                "new_hand"
            )
            self.answer()
            if self.act("record") and self.page.view["game"]["may_share_discard"] and chance > 0.6:
                self.act("correct", event=self.page.entries[-1]["event"], win=1)
                self.answer()
                self.act("record")

    def revisit(self):
        if not self.page.entries:
            return
        entry, chance = self.random.randrange(len(self.page.entries) // 2 + 1), self.random.random()
        if chance < 0.25:
            self.act("delete", entry=entry)
        elif chance < 0.35:
            self.act("adjust", amounts=["1.5", "-1.5", *[""] * (len(self.page.people) - 2)], entry=entry)
        elif self.act("correct", entry=entry):
            self.act("set_fact", fact="seat", value=self.pick(self.people()))
            self.answer()
            self.act("draw" if chance < 0.45 else "record")

    def change_rules(self):
        rules = self.page.view["rules"]
        option = self.pick([one for one in rules["options"] if one["id"] != "hands"])
        values = [one["value"] for one in option["choices"]] or (
            [True, False] if option["kind"] == "switch" else TEXTS
        )
        key = {"prices": "5", "names": "Own"}.get(option["kind"])
        self.act("set_option", system=rules["system"], option=option["id"], value=self.pick(values), key=key)

    def change_seats(self):
        people = [*self.page.people, f"New {len(self.page.people)}"]
        self.act("change_seats", seated=self.random.sample(people, len(self.page.view["game"]["seated"])))

    def step(self):
        for _ in range(self.random.randrange(1, 4)):
            self.act(self.pick(["undo", "undo", "redo"]) if len(self.page.document["undo"]) > 5 else "redo")

    def move(self):
        """A reload under another host, then a file that was saved earlier. Neither touches the game."""
        page, game = self.page, self.page.state["game"]
        page.host = (host := self.pick(HOSTS)) and house_rules(host)
        assert page.send(None)["view"] == page.copy().view
        assert page.state["game"] == game
        self.files.append(page.document | {"undo": [], "redo": []})
        self.act("load", document=self.pick(self.files))
        kept = {one["id"] for one in page.state["game"]["events"]} | {*page.state["game"].get("deleted", ())}
        assert kept >= {one["id"] for one in game["events"]}
        self.done["moved house"] += 1

    def fiddle(self):
        """Anything at all, whether or not it makes sense."""
        view, pick = self.page.view, self.pick
        tile, system = pick([one["id"] for one in view["hand"]["tiles"]] or [0]), view["rules"]["system"]
        fact, code = (
            pick([one["fact"] for one in view["form"]["controls"]] or ["seat"]),
            pick(view["form"]["faces"]),
        )
        group = pick(view["hand"]["groups"] or [{"tiles": [0, 1, 2]}])["tiles"]
        actions = {
            "photo": self.page.seen(
                "234m55z999m [777z] (xxxx)", ("face", [0], []), ("melds", [8], ["234999m55777z (xxxx)"])
            ),
            "add_tile": {"code": code, "shape": pick(["tile", "chow", "pung", "kong", "concealed_kong"])},
            "set_tile": {"tile": tile, "code": code},
            "remove_tile": {"tile": tile},
            "declare": {"ids": [*group, 0, 1][:3], "kind": pick(["held", "exposed"])},
            "add_seen": {"place": 3},
            "settle": {"doubts": [0]},
            "set_fact": {"fact": fact, "value": pick([None, True, 3, "1m", [], self.people()[0]])},
            "type_total": {"text": pick(TEXTS)},
            "drop_kong": {"fact": fact, "place": 0},
            "score_loser": {"person": pick(self.people())},
            "set_system": {"system": pick(SYSTEMS).id} if self.page.entries else {"system": system},
            "follow_host": {"follows": True} if self.page.entries else None,
            "set_value": {
                "system": system,
                "pattern": pick(system_named(system).patterns).id,
                "text": pick(TEXTS),
            },
            "reset_rules": {"system": system, "part": "stakes"},
            "rename": {"names": [f"{pick('PQ')}{one}" for one in self.page.people]},
            **{name: {} for name in ("take_back", "use_loser", "end", "record", "forget")},
        }
        assert actions.keys() <= ACTIONS.keys()
        for name in self.random.sample([name for name in actions if actions[name] is not None], 3):
            self.act(name, **actions[name])

    def check_against_a_clean_entry(self):
        game = structured(self.page.state["game"], Game)
        clean = replace(game, events=game.events[:1])
        for event in game.events[1:]:
            clean = recorded(clean, as_entered(event) if isinstance(event, Deal) else event)
        balances = replay(clean)[-1].balances
        assert [float(balances.get(person, 0)) for person in self.page.people] == self.page.balances


def as_entered(deal):
    """With no amounts, but for those that a person set, or that the page shows as kept."""

    def amounts(kept):
        return replace(kept, set_by_hand=True) if kept.set_by_hand or deal.is_stale else Amounts()

    wins = tuple(replace(win, amounts=amounts(win.amounts)) for win in deal.wins)
    return replace(deal, wins=wins, amounts=amounts(deal.amounts))


@pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.id)
def test_any_evening_ends_as_if_its_events_were_entered_cleanly(new_page, system):
    """It plays two, and more only if chance has left something out."""
    wanted = ("with tiles", "without tiles", "undo", "correct", "delete", "moved house", "set_option", "draw")
    done = Counter()
    for seed in range(6):
        evening = Evening(new_page(), system, seed)
        doings = [evening.play] * 6 + [evening.revisit] * 3 + [evening.step, evening.move, evening.fiddle]
        for doing in (
            [evening.play] * 8
            + [evening.revisit] * 4
            + evening.random.choices([*doings, evening.change_rules, evening.change_seats], k=20)
        ):
            doing()
            evening.check_against_a_clean_entry()
        done += evening.done
        if seed and all(done[what] for what in wanted):
            break
    assert [what for what in wanted if not done[what]] == []
