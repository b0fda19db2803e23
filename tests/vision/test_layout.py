"""Layout on hand-written coordinates, in tile widths. Rows run along x; larger y is nearer the player."""

import cmath
import math
import random
import re

import pytest

from sikwu.scoring import house_rules
from sikwu.scoring.core.notation import format_hand, parse_hand
from sikwu.scoring.core.tiles import TILE_BY_CODE, TILES
from sikwu.vision.detection import Detection
from sikwu.vision.frame import Frame
from sikwu.vision.layout.arrange import arrange
from sikwu.vision.layout.play import ANY_PLAY, Play
from sikwu.vision.layout.runs import find_runs
from sikwu.vision.perceive.gaps import mended_runs

WIDTH, LENGTH, FRAME = 40, 54, 4000


def row(text, x=0.0, y=0.0):
    """`x` is a face-down tile, a space a slight gap, and `_` a gap of one tile."""
    placed = []
    for digits, suit, other in re.findall(r"(\d+)([mpszf])|(.)", text):
        for code in [digit + suit for digit in digits] or [other]:
            if code not in " _":
                placed.append((code, x, y))
            x += 0.2 if code == " " else 1
    return placed


def detection(code, x, y, presence=0.99, degrees=0):
    """`code` may be `2m/3m`: the first face, narrowly ahead of the second."""
    turn = cmath.rect(1, math.radians(degrees))
    centre = complex(x, y) * WIDTH * turn + complex(FRAME, FRAME) / 2
    across = (WIDTH * abs(turn.real) + LENGTH * abs(turn.imag)) / 2
    down = (WIDTH * abs(turn.imag) + LENGTH * abs(turn.real)) / 2
    box = (centre.real - across, centre.imag - down, centre.real + across, centre.imag + down)
    if code == "x":
        return Detection(box, min(presence, 0.85))
    faces = dict(
        zip(map(TILE_BY_CODE.get, code.split("/")), (0.6, 0.38) if "/" in code else (0.98,), strict=True)
    )
    return Detection(box, presence, tuple(faces.get(tile, 0.0005) for tile in TILES))


def read(placed, degrees=0, play=ANY_PLAY):
    detections = [detection(*tile, degrees=degrees) for tile in placed]
    random.Random(0).shuffle(detections)
    return arrange(find_runs(detections), Frame(FRAME, FRAME), play)


def kinds(reading):
    return {doubt.kind for doubt in reading.doubts}


DISCARDS = [
    ("1z", 2, -7),
    ("9p", 3.6, -7.6),
    ("4m", 5.1, -6.7),
    ("2f", 6.4, -8),
    ("7s", 4.4, -9),
    ("2z", 8, -7),
]
CLEAR = {
    "one row": (row("234m567p345888s55z"), "234m567p345888s55z"),
    "slight gaps": (row("234m 567p 345s 888s 55z"), "234m567p345888s55z"),
    "thirteen tiles": (row("234m567p345888s5z"), "234m567p345888s5z"),
    "meld beyond": (row("234m567p345s55z") + row("888s", 2, -2.5), "234m567p345s55z [888s]"),
    "meld in front": (row("234m567p345s55z") + row("768s", 2, 2), "234m567p345s55z [678s]"),
    "melds in line": (row("888s_234m567p55z__345s"), "234m567p55z [345s] [888s]"),
    "two melds touching": (row("234m567p55z__345888s"), "234m567p55z [345s] [888s]"),
    "melds stacked in a corner": (
        row("234m55z") + row("567p", 8, 0) + row("345s", 8, -1.4) + row("888s", 8, -2.8),
        "234m55z [567p] [345s] [888s]",
    ),
    "flowers touch the meld": (
        row("234m567p345s55z") + row("27f888s", 0, -2.5),
        "234m567p345s55z [888s] 27f",
    ),
    "flower touches the hand": (row("3f234m567p345888s55z"), "234m567p345888s55z 3f"),
    "lone flower": (row("234m567p345888s55z") + row("3f", 1, -2.5), "234m567p345888s55z 3f"),
    "wind indicator": (row("234m567p345888s55z") + row("1z27f", 0, -2.5), "234m567p345888s55z 27f"),
    "exposed kong": (row("234m567p345s55z_8888s"), "234m567p345s55z [8888s]"),
    "kong with one askew": (row("234m567p345s55z__888s") + row("8s", 15.7, -1), "234m567p345s55z [8888s]"),
    "concealed kong": (row("234m567p345s55z_x88sx"), "234m567p345s55z (8888s)"),
    "a shadow taken for a back": (
        [*row("234m567p345s55z_8888s"), ("x", 16, 0, 0.4), *row("27f", 0, -2.5), ("x", 2, -2.5, 0.4)],
        "234m567p345s55z [8888s] 27f",
    ),
    "concealed kong in the row": (row("234m567p345s55zx88sx"), "234m567p345s55z (8888s)"),
    "four alike that are no kong": (row("222234m567p888s55z"), "222234m567p888s55z"),
    "discards and a wall": (
        row("234m567p345888s55z") + DISCARDS + row("x" * 12, 0, -11),
        "234m567p345888s55z",
    ),
    "a discard would win": (row("23m567p345888s55z") + DISCARDS, "23m567p345888s55z"),
    "another player's meld": (row("234m567p345888s55z") + row("777z", 3, -16), "234m567p345888s55z"),
}


@pytest.mark.parametrize("degrees", [0, 12, 30, 45, 90, 180, 250])
@pytest.mark.parametrize("name", CLEAR)
def test_clear_layouts_at_any_angle(name, degrees):
    placed, hand = CLEAR[name]
    reading = read(placed, degrees)
    assert (reading.hand, reading.doubts, reading.sure) == (format_hand(parse_hand(hand)), (), True)


@pytest.mark.parametrize("place", [(14, 0), (-2, 0.4), (6, -2)])
def test_the_tile_set_apart_is_the_winning_tile(place):
    reading = read(row("23m567p345888s55z") + row("4m", *place))
    assert (reading.hand, reading.winning_tile, reading.sure) == ("234m567p345888s55z", "4m", True)


@pytest.mark.parametrize(
    "placed",
    [
        row("234m_567p_345s_888s_55z"),  # five clusters
        row("234m567p55z") + row("345888s", 0, -2),  # two similar rows
        row("23m567p345s55z") + row("888s4m", 0, -2),  # the winning tile touches what may be a meld
        row("234m567p5z") + row("345888s5z", 0, -2),  # two rows of one length
        row("234m567p345s55z  888s"),  # one narrow gap
    ],
)
def test_unclear_exposure_is_a_doubt_with_each_possibility(placed):
    reading = read(placed)
    assert kinds(reading) == {"melds"}
    assert "234m567p345888s55z" in reading.layouts
    assert any("[888s]" in layout for layout in reading.layouts)


def test_a_face_up_kong_in_the_row_may_be_of_either_kind():
    assert read(row("234m567p3458888s55z")).layouts == ("234m567p345s55z [8888s]", "234m567p345s55z (8888s)")


def test_one_back_beside_a_pung_may_be_a_shadow():
    assert not read(row("234m567p345s55z_888sx")).sure


def test_a_winning_tile_beyond_two_alike_makes_no_kong():
    assert read(row("234m567p345s55z88s") + row("8s", 11, -1.7)).hand == "234m567p345888s55z"


def test_a_kong_with_every_tile_face_down():
    assert read(row("234m567p345s55z_xxxx")).hand == "234m567p345s55z (xxxx)"


def test_the_rules_settle_a_close_reading_and_say_so():
    reading = read([*row("23m567p345888s55z"), ("6m/4m", -1, 0)])
    (doubt,) = reading.doubts
    assert (reading.hand, doubt.alternatives) == ("234m567p345888s55z", ("6m",))
    assert reading.tiles[doubt.tiles[0]].tile == "4m"


def test_a_remote_reading_that_would_win_is_a_doubt_but_is_not_taken():
    faces = tuple({"6m": 0.96, "4m": 0.02}.get(str(tile), 0.0005) for tile in TILES)
    tiles = [detection(*tile) for tile in row("23m567p345888s55z")]
    reading = arrange(
        find_runs([*tiles, Detection(detection("6m", -1, 0).box, 0.99, faces)]), Frame(FRAME, FRAME)
    )
    assert (reading.hand, kinds(reading)) == ("236m567p345888s55z", {"face"})


def test_a_clear_tile_is_never_changed_to_make_a_win():
    assert read(row("236m567p345888s55z")).hand == "236m567p345888s55z"


def test_a_long_row_is_not_trimmed_to_a_win():
    reading = read(row("234m567p345888s55777z"))
    assert (reading.hand, kinds(reading)) == ("234m567p345888s55777z", {"tile_count"})


def test_discards_that_line_up_are_not_taken_for_a_short_row():
    discards = [
        (code, 1.35 * place, -6)
        for place, code in enumerate(["8s", "3m", "8p", "4z", "3s", "9m", "7m", "1z"])
    ]
    assert (
        read(row("123m77s_678p") + row("234m_666z", 0, -2) + discards).hand == "123m77s [234m] [678p] [666z]"
    )


def test_a_ready_hand_takes_no_tile_from_beyond_that_it_is_not_waiting_for():
    reading = read(row("23m567p345888s55z") + row("9p", 12, -3))
    assert (reading.hand, kinds(reading)) == ("23m567p345888s55z", {"membership"})


def test_a_back_beyond_a_flower_makes_no_kong():
    assert read(row("234m567p345s55z_888s2fx")).hand == "234m567p345s55z [888s] 2f"


def test_a_bird_in_line_with_a_win_may_be_a_flower():
    assert kinds(read(row("234m567p345888s55z__1s"))) == {"membership"}


def test_a_winning_tile_far_beyond_the_row_may_be_one_of_the_discards():
    assert not read(row("23m567p345888s55z") + row("4m", 0, -4) + row("1z", 11, -8)).sure


def test_a_faint_stray_is_no_flower():
    assert read([*row("234m567p345888s55z"), ("3f", 4, -3, 0.3)]).hand == "234m567p345888s55z"


def test_a_fifth_copy_is_never_sure():
    assert not read(row("222223m567p888s55z")).sure


def test_a_tile_beyond_the_row_may_be_one_of_the_discards():
    assert kinds(read(row("23m567p345888s55z") + row("4m", 6, -2) + DISCARDS)) == {"membership"}


@pytest.mark.parametrize(
    "placed",
    [row("23m567p345888s55z") + row("9m", 6, -12), row("235m568p346s") + row("19m147z", 2, -2)],
    ids=["the only other tile", "a second row"],
)
def test_what_completes_no_win_may_or_may_not_belong(placed):
    assert kinds(read(placed)) == {"membership"}


def test_a_far_tile_is_no_winning_tile_to_a_hand_that_is_not_ready():
    assert read(row("27m567p345888s55z") + row("4m", 6, -12)).sure


def test_the_only_tile_on_the_table_wins_if_it_completes_the_hand():
    hand = row("23m567p345888s55z") + row("4m", 12, -7)
    assert (read(hand).hand, read(hand).sure) == ("234m567p345888s55z", True)
    assert not read(hand + row("1z", 2, -9)).sure


@pytest.mark.parametrize(("stray", "sure"), [("5z", True), ("6z", False)])
def test_a_pale_patch_beyond_a_hand_that_is_not_ready_is_no_tile(stray, sure):
    reading = read(row("27m567p345888s11z") + row(stray, 12, -5))
    assert (reading.hand, reading.sure) == ("27m567p345888s11z", sure)


def test_a_missed_tile_shows_as_a_gap():
    assert kinds(read(row("234m5p_7p345888s55z"))) == {"tile_count"}


def test_a_short_hand_at_the_edge_may_be_cut_off():
    assert kinds(read(row("234m567p345888s5z", x=-FRAME / 2 / WIDTH + 0.5))) == {"cut_off"}


@pytest.mark.parametrize("placed", [[], row("xxxxxx")])
def test_no_hand(placed):
    reading = read(placed)
    assert (reading.hand, kinds(reading)) == ("", {"no_hand"})


@pytest.mark.parametrize("seed", range(40))
def test_any_arrangement_gives_a_reading_that_matches_its_roles(seed):
    rng = random.Random(seed)
    codes = rng.sample([*TILE_BY_CODE, "x", "x", "1m/2m", "5z/3f"], rng.randint(1, 12))
    spots = [
        (rng.randrange(12) + rng.gauss(0, 0.1), rng.randrange(4) * 1.4) for _ in range(rng.randint(1, 70))
    ]
    reading = read([(rng.choice(codes), *spot, rng.uniform(0.2, 1)) for spot in spots])
    hand = parse_hand(reading.hand)
    held = {tile.tile for tile in reading.tiles if tile.role != "ignored"} - {"x"}
    assert held == set(map(str, hand.playing_tiles + hand.bonus))
    assert len(reading.tiles) == len(spots)


def test_a_kongs_fourth_tile_on_top_shows_out_of_line():
    placed = row("234m567p345s55z") + row("8s_8s", 14)
    assert read([*placed, ("8s", 15, -0.5)]).hand == "234m567p345s55z [8888s]"


def test_the_chosen_rules_decide_which_reading_wins():
    placed = [*row("1133m4499p77s226z"), ("7z/6z", 13, 0)]
    hands = [read(placed, play=Play(house_rules(None, rules))).hand for rules in ("hong-kong", "guangdong")]
    assert hands == ["1133m4499p77s2267z", "1133m4499p77s2266z"]


def test_a_chow_that_lies_apart_is_a_doubt_where_none_may_be_claimed():
    reading = read(row("234m567p888s55z__345s"), play=Play(house_rules(None, "guangdong")))
    assert (kinds(reading), reading.layouts[1]) == ({"melds"}, "234m567p345888s55z")


def test_the_search_is_bounded_on_a_full_table_of_like_tiles():
    reading = read([("1m/2m", x, 1.4 * y) for x in range(20) for y in range(10)])
    assert (len(reading.tiles), reading.sure) == (200, False)


@pytest.mark.parametrize("fault", ["missed", "two in one box", "end missed", "two halves"])
def test_a_row_is_mended_where_the_reader_sees_tiles(fault):
    truth = [detection(*tile) for tile in row("234m567p345888s55z")]
    wide = Detection(truth[9].box[:2] + truth[10].box[2:], 0.7, truth[9].faces)
    x0, y0, x1, y1 = truth[0].box
    halves = [Detection((x0, y, x1, y + LENGTH / 2), 0.99, truth[5].faces) for y in (y0, (y0 + y1) / 2)]
    found = {
        "two halves": halves + truth[1:],
        "missed": truth[:5] + truth[7:],
        "two in one box": [*truth[:9], wide, *truth[11:]],
        "end missed": truth[1:],
    }

    def look(boxes):
        return [tile for box in boxes for tile in truth if math.dist(tile.box, box) < 0.2 * WIDTH]

    assert arrange(mended_runs(found[fault], look), Frame(FRAME, FRAME)).hand == "234m567p345888s55z"
