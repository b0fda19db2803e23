"""Every screen: that it fits, that axe-core finds no serious fault, and that a keyboard is enough."""

import json
import os

import pytest
from playwright.sync_api import expect

from sikwu.api.host.database import Database

OWN_RULES = {"format": 1, "house": {"hong-kong": {"stake": 2, "discarder_pays": "half"}}}
DOUBTS = [
    ("face", [0], ["2m", "3m"]),
    ("face", [6], ["6z"]),
    ("membership", [14], ["345679999m55777z 1f"]),
    ("cut_off", [], []),
    ("melds", range(8, 14), ["345679m55777z [999m]", "345679999m55z [777z]"]),
]
MISFITS = """() => {
  const root = document.querySelector("dialog[open]") ?? document.body;
  const { clientWidth } = document.documentElement;
  const controls = root.querySelectorAll("button, select, summary, .button, input:not(.unseen)");
  const misfits = [...controls].filter((one) => {
    const { width, height, left, right } = one.getBoundingClientRect();
    // A hand lies in one row, and a tap on any of its tiles shows them at full size. Keys are nine abreast.
    const smaller = [[".laid", 12], [".link, .patterns *", 24], [".keypad *", 32]];
    const least = smaller.find(([selector]) => one.matches(selector))?.[1] ?? 43.5;
    const isSmall = Math.min(width, height) < least;
    const isCut = (left < 0 || right > clientWidth + 0.5) && !one.closest(".scrolls");
    return one.checkVisibility() && (isSmall || isCut);
  });
  const isWide = Math.max(root.scrollWidth, document.documentElement.scrollWidth) > clientWidth;
  return [...misfits.map((one) => one.dataset.key ?? one.outerHTML), ...(isWide ? ["the page"] : [])];
}"""
SERIOUS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
  .filter(({ impact }) => impact === "serious" || impact === "critical")
  .map(({ id, nodes }) => `${id}: ${nodes.map(({ target }) => target)}`)"""


def screens(phone, photo):
    """Goes through the page, and stops at each screen."""
    yield "welcome"
    phone.tap("to-rules")
    yield "host"
    phone.tap("follow-host")
    phone.fill("limit", "x")
    yield "rules"
    for keys in (
        "primer shapes",
        "patterns",
        "options-stakes",
        "values own_patterns",
        "help",
        "memory teach",
    ):
        phone.tap(*keys.split())
        yield keys
        phone.tap("done")
    phone.act(*(("reset_rules", {"system": "hong-kong", "part": part}) for part in ("stakes", "house")))
    phone.choose(photo)
    expect(phone.page.locator(".photo image")).to_be_attached()
    yield "photo"
    phone.tap("photo")
    yield "large photo"
    phone.tap("done", "tile-0")
    yield "tile"
    phone.page.locator('[data-key^="likely-"]').first.click()
    phone.photograph("234567m55z999m777z", ("face", [0], []))
    phone.tap("doubt-0-2m")
    yield "remembered"
    phone.tap("tab-rules", "memory")
    yield "memory"
    phone.tap("done", "tab-score")
    phone.photograph("934567m55z999m777z", *DOUBTS, beside="1f", unreadable=[6])
    for answer in ("doubt-14", "doubt-0-2m", "doubt-6-5z", "settle-3"):
        yield f"doubt before {answer}"
        phone.tap(answer)
    phone.enter("1234m5668p2489s11z")
    yield "discards"
    phone.enter("2345678m999p777z")
    yield "waits"
    phone.tap("add", "shape-concealed_kong", "pick-1s")
    yield "keypad"
    phone.tap("done", "enter", "done", "tab-game")
    yield "new game"
    phone.start_game(["Auntie Wong", "阿明", "Christopher", "May"])
    phone.act(("set_option", {"system": "hong-kong", "option": "multiple_winners", "value": True}))
    phone.tap("winner-1", "source-0", "fan-8")
    yield "no tiles"
    phone.tap("record")
    phone.photograph("234567m55z999m [777z]")
    phone.tap("winner-2", "source-wall")
    yield "record"
    for sheet in ("pattern-0", "details"):
        phone.tap(sheet)
        yield sheet
        phone.tap("done")
    phone.tap("record", "draw", "undo")
    yield "game"
    for sheet in ("entry-1", "false-win", "adjust", "seats", "rename", "share"):
        phone.tap(sheet)
        expect(phone["done"]).to_be_visible()
        yield sheet
        phone.tap("done")
    phone.tap("entry-0", "correct")
    yield "correction"
    phone.tap("enter")
    expect(phone["for-past"]).to_be_visible()
    yield "whose tiles"
    phone.tap("done", "back", "end")
    yield "settlement"
    phone.act(("set_option", {"system": "hong-kong", "option": "stake", "value": "4"}))
    yield "new rules"
    phone.act(("set_system", {"system": "guangdong"}), ("start", {"names": [*"ABCD"]}))
    phone.tap("page-standings")
    phone["span"].select_option("dates")
    expect(phone.part("standings")).to_be_visible()
    yield "standings"
    phone.tap("ranked-0")
    yield "person"
    phone.tap("done", "page-past")
    yield "past games"
    phone.tap("past-0")
    yield "past game"
    phone.tap("done")
    phone.photograph("222m55z111p [9999m] (7777z)")
    phone.tap("winner-0", "source-wall")
    yield "guangdong"
    phone.act(("set_system", {"system": "riichi"}))
    phone.photograph("234m067p23467888s")
    yield "riichi"
    phone.photograph("234m567p34588s [7777z]")
    phone.tap("winner-0", "source-wall")
    phone.act(("set_fact", {"fact": "dora_indicators", "value": "7s"}))
    expect(phone["dora_indicators-no-more"]).to_be_visible()
    yield "more indicators"
    phone.tap("dora_indicators-no-more")
    expect(phone["dora_indicators-no-more"]).to_have_count(0)
    phone.tap("tab-game", "no-tiles", "riichi_players-1", "draw")
    yield "draw"
    phone.tap("save", "winner-2", "source-0", "fan-2")
    yield "points"
    phone.act(
        ("end", {"drops_hand": True}),
        ("set_system", {"system": "classical"}),
        ("start", {"names": [*"ABCD"]}),
    )
    phone.photograph("222m55z111p [9999m] (7777z)")
    phone.page.route("**/page/answer", lambda route: route.abort())
    phone.tap("winner-1")
    yield "classical and offline"


@pytest.fixture(scope="module")
def host(start_server, tmp_path_factory):
    (path := tmp_path_factory.mktemp("host") / "house.toml").write_text("min_fan = 3")
    with start_server("--house-rules", path) as process:
        yield process


@pytest.mark.parametrize(
    ("locale", "scheme", "text"),
    [("en", "light", 100), ("zh-HK", "dark", 100), ("en", "dark", 200), ("zh-CN", "light", 200)],
)
def test_every_screen(visit, host, hands, axe, locale, scheme, text):
    """Set SIKWU_SCREENS to a folder, to get a picture of each."""
    phone = visit(
        host.address,
        stored={"sikwu.settings": json.dumps(OWN_RULES)},
        viewport={"width": 320, "height": 568},
        locale=locale,
        color_scheme=scheme,
    )
    page, faults = phone.page, {}
    page.evaluate(f"document.documentElement.style.fontSize = '{text}%'")
    page.evaluate(f"() => {{ {axe} }}")
    for number, name in enumerate(screens(phone, hands / "lime-10.jpg")):
        page.evaluate("scrollTo(0, 0)")
        faults[name] = page.evaluate(MISFITS) + (page.evaluate(SERIOUS) if text == 100 else [])
        if name in ("no tiles", "record") and text == 100:
            for part in (phone.part("total"), phone.part("changes"), phone["record"]):
                expect(part).to_be_in_viewport(ratio=1)
        if folder := os.environ.get("SIKWU_SCREENS"):
            is_sheet = page.locator("dialog[open]").count()
            page.screenshot(path=f"{folder}/{locale} {text} {number:02} {name}.png", full_page=not is_sheet)
    assert not any(faults.values()), "\n".join(f"{name}: {found}" for name, found in faults.items() if found)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_backup_sheets(visit, start_server, tmp_path, axe, scheme):
    with start_server("--data", tmp_path) as server:
        link = f"{server.address}/#key={Database(tmp_path).key()}"
        phone = visit(link, viewport={"width": 320, "height": 568}, color_scheme=scheme)
        phone.page.evaluate(f"() => {{ {axe} }}")
        phone.act(("set_option", {"system": "hong-kong", "option": "stake", "value": "5"}))
        phone.tap("tab-rules")
        expect(phone.part("backup")).to_contain_text("Backed up")
        for key, shown in (("backups", "delete-0"), ("delete-0", "delete-backup")):
            phone.tap(key)
            expect(phone[shown]).to_be_visible()
            assert phone.page.evaluate(MISFITS) + phone.page.evaluate(SERIOUS) == []
        phone.page.close()


def press(phone, key):
    """Reaches a control with the Tab key alone, and presses it."""
    for _ in range(120):
        if phone.page.evaluate("document.activeElement.dataset.key") == key:
            phone.page.keyboard.press("Enter")
            return phone.rest()
        phone.page.keyboard.press("Tab")
    raise AssertionError(f"{key} cannot be reached")


def test_a_keyboard_is_enough_and_keeps_its_place(phone):
    phone.start_game()
    phone.photograph("134567m55z999m777z")
    press(phone, "tile-0")
    press(phone, "pick-2m")
    press(phone, "winner-1")
    expect(phone["winner-1"]).to_be_focused()
    press(phone, "source-wall")
    expect(phone.page.locator(".ask")).to_be_focused()
    press(phone, "record")
    phone.balances_are("-16", "+48", "-16", "-16")
    press(phone, "adjust")
    phone.page.keyboard.press("Escape")
    expect(phone["adjust"]).to_be_focused()
