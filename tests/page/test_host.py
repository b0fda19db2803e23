"""Phones at a host that keeps the games. Each address on loopback has its own storage, as on a Wi-Fi."""

import json
import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from sikwu.api.host.database import Database
from sikwu.api.host.games import Games

HAND = "234567m55z999m777z"
# A phone adjusts at random, each time by an amount of its own. Some replies are lost, and some requests late.
TAPPER = """async ([seed, taps]) => {
  const { step, send } = await import("./page/actions.js");
  const { state } = await import("./page/state.js");
  let drawn = seed;
  const chance = () => (drawn = (drawn * 48271) % 2147483647) / 2147483647;
  const sendNow = XMLHttpRequest.prototype.send;
  XMLHttpRequest.prototype.send = function (body) {
    const { onloadend } = this;
    if (chance() < 0.2) this.onloadend = () => (this.abort(), onloadend());
    setTimeout(() => sendNow.call(this, body), 100 * chance());
  };
  setInterval(() => state.failure && send(), 100);
  window.done = [];
  for (let amount = 1000 * seed; done.length < taps; amount++) {
    const amounts = ["", "", "", ""];
    amounts.splice(Math.floor(3 * chance()), 2, `${amount}`, `${-amount}`);
    while (state.waiting.length) await new Promise((later) => setTimeout(later, 50));
    if (await step("adjust", { amounts })) done.push(amount);
    await new Promise((later) => setTimeout(later, 400 * chance()));
  }
  XMLHttpRequest.prototype.send = sendNow;
  return done;
}"""


class Host:
    def __init__(self, start_server, visit, folder, stack):
        self._start_server, self._visit, self._stack = start_server, visit, stack
        self.database = Database(folder)
        self.start()

    def start(self, *options, port=0):
        running = self._start_server("--data", self.database.path.parent, *options, port=port)
        self.server = self._stack.enter_context(running)

    def restart(self):
        self.server.kill()
        self.server.wait()
        self.start(port=self.server.address.rpartition(":")[2])

    def scan(self, **options):
        return self._visit(f"{self.server.address}/#key={self.database.key()}", **options)

    def scan_again(self, phone, key=None):
        """Into the page that is open."""
        with phone.page.expect_event("load"):
            phone.page.evaluate("(key) => (location.hash = `key=${key}`)", key or self.database.key())
        phone.rest()


@pytest.fixture
def host(start_server, visit, tmp_path):
    with ExitStack() as stack:
        yield Host(start_server, visit, tmp_path, stack)


def win(winner, total):
    return [
        ("set_fact", {"fact": "seat", "value": winner}),
        ("set_source", {"source": "wall"}),
        ("set_total", {"text": str(total)}),
    ]


def shows(phone, condition):
    """Waits until a condition on the page's `view` holds."""
    phone.page.evaluate("async () => (window.shown = (await import('./page/state.js')).state)")
    phone.page.wait_for_function(f"() => ((view) => {condition})(shown.view)")
    phone.rest()


def test_a_backup_is_deleted_once_that_is_confirmed(host):
    gone = host.scan()
    gone.act(("set_option", {"system": "hong-kong", "option": "stake", "value": "5"}))
    gone.tap("tab-rules")
    expect(gone.part("backup")).to_contain_text("Backed up")
    gone.page.close()
    phone = host.scan()
    shows(phone, "view.undo === 'restore'")
    phone.act(("set_system", {"system": "taiwan"}))
    phone.tap("tab-rules")
    expect(phone.part("backup")).to_contain_text("Backed up")
    phone.tap("backups", "delete-1", "done")
    expect(phone.lines("backups")).to_contain_text(["Taiwan", "Hong Kong"])
    phone.tap("delete-1", "delete-backup")
    expect(phone.lines("backups")).to_have_text([re.compile("Taiwan")])


def test_a_wiped_phone_has_everything_back_at_a_new_address_and_a_stranger_nothing(host, visit):
    phone, addresses = host.scan(), []
    phone.start_game()
    phone.act(*win(0, 3), "record", ("set_option", {"system": "hong-kong", "option": "stake", "value": "5"}))
    phone.act(("start", {"names": [*"ABCD"]}), *win(1, 4), "record")
    phone.photograph(HAND, ("face", [0], ["3m"]))
    phone.page.evaluate("async () => (await import('./page/actions.js')).step('settle', { doubts: [0] })")
    phone.tap("tab-rules")
    expect(phone.part("backup")).to_contain_text("Backed up")
    before, file = phone.stored()["state"], json.loads(phone.download("save-all"))
    phone.page.close()
    host.server.kill()
    host.start("--host", "127.0.0.2")

    wiped = host.scan()
    shows(wiped, "view.memory.length === 1")
    assert "key" not in wiped.page.url
    wiped.page.on("request", lambda one: addresses.append(f"{one.url} {one.headers.get('referer')}"))
    wiped.reload()
    wiped.tap("tab-rules")
    after, again = wiped.stored()["state"], json.loads(wiped.download("save-all"))
    for part in ("game", "settings", "memory"):
        assert after[part] == before[part]
    [past], crop = again["document"]["state"]["past"], after["memory"][0]["crop"]
    assert [past] == before["past"]
    assert [again["blobs"][blob] for blob in (past["blob"], crop)] == [
        file["blobs"][one] for one in (past["blob"], crop)
    ]
    assert addresses
    assert host.database.key() not in "".join(addresses)

    stranger = visit(host.server.address)
    stranger.act(("set_total", {"text": "3"}))
    assert stranger.stored()["state"].keys() == {"draft"}
    host.scan_again(stranger, "0" * 32)
    expect(stranger.part("shut-out")).to_be_visible()
    with stranger.page.expect_event("load"):
        stranger.tap("play-alone", wait=False)
    stranger.rest()
    assert stranger.stored()["state"].keys() == {"draft"}

    # What a phone has played alone goes to the host only once it has the key.
    stranger.start_game()
    stranger.act(*win(0, 3), "record", ("start", {"names": [*"WXYZ"]}))
    assert host.database.transact(lambda connection: Games(connection).count()) == 2
    host.scan_again(stranger)
    expect(stranger.part("notice")).to_contain_text("Past games")
    assert host.database.transact(lambda connection: Games(connection).count()) == 4


def test_an_evening_on_two_phones_with_a_watcher(host, visit):
    one, other = host.scan(), host.scan(locale="ja")
    one.start_game()
    shows(other, "view.game")
    one.tap("tab-game", "watch-link")
    watcher = one.page.context.browser.new_page()
    watcher.goto(one.part("link").input_value())
    one.tap("done")
    other.tap("tab-game")

    # Both enter the same hand. The second taps Record before it has heard of the first.
    for phone in (one, other):
        phone.act(*win(1, 4))
    with other.held_back():
        other.tap("record", wait=False)
        one.tap("record")
    expect(other.part("overtaken")).to_be_visible()
    assert other.stored()["state"]["draft"]["hand"]["total"] == "4"
    other.tap("use-hand", "record", "tab-game")  # which changes nothing, as the two agree
    balances = one.page.locator("main .balance").all_inner_texts()
    other.balances_are(*balances)
    expect(watcher.locator("main .balance")).to_have_text(balances)
    assert (len(other.stored()["state"]["game"]["events"]), watcher.locator("button, input").count()) == (
        2,
        0,
    )

    # More tabs than a browser has connections for.
    tabs = [host.scan(beside=one) for _ in range(6)]
    other.act(("adjust", {"amounts": ["1", "-1", "", ""]}))
    shows(one, "view.game.entries.length === 2")
    for tab in tabs:
        tab.page.close()
    one.tap("undo")
    shows(other, "view.game.entries.map(({ kind }) => kind).join() === 'adjustment'")
    one.act("drop_hand")

    # A phone sleeps through a hand, and then the key is replaced.
    sleep = """(hidden) => {
      Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }"""
    one.page.evaluate(sleep, True)
    other.act("draw")
    one.page.evaluate(sleep, False)
    expect(one.part("notice")).to_contain_text("Another phone has recorded")
    host.database.replace_key()
    expect(one.part("shut-out")).to_contain_text("QR code")
    expect(watcher.get_by_test_id("error")).to_contain_text("no longer works")
    expect(watcher.locator("main .balance")).to_have_count(0)
    watcher.close()
    host.scan_again(one)
    one.act(*win(2, 3), "record")
    shows(one, "view.game.entries.length === 3")


def test_four_phones_on_a_bad_network_end_on_one_log_though_the_host_is_killed(host):
    phones = [host.scan()]
    phones[0].start_game()
    phones += [host.scan() for _ in range(3)]
    for seed, phone in enumerate(phones, 1):
        phone.page.evaluate(f"() => {{ window.tapping = ({TAPPER})([{seed}, 3]); }}")
    phones[0].page.wait_for_function("() => window.done?.length", timeout=120_000)
    host.restart()
    done = [amount for phone in phones for amount in phone.page.evaluate("tapping")]
    for phone in phones:
        shows(phone, f"view.game.entries.length >= {len(done)}")
    game, *others = (phone.stored()["state"]["game"] for phone in phones)
    assert others == [game] * 3
    assert sorted(max(map(int, one["changes"].values())) for one in game["events"][1:]) == sorted(done)
