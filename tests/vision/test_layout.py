"""Layout on written coordinates, in tile widths. Rows run along x; larger y is nearer the player."""

import cmath
import math
import random
import re
from dataclasses import replace

import numpy as np
import pytest

from sikwu.scoring import score
from sikwu.scoring.core.notation import format_hand, parse_hand
from sikwu.scoring.core.tiles import TILE_BY_CODE, TILES
from sikwu.vision.core.detections import Detections
from sikwu.vision.core.frame import Frame
from sikwu.vision.layout.arrange import arrange
from sikwu.vision.layout.doubts import SURE
from sikwu.vision.layout.play import ANY_PLAY, play_of
from sikwu.vision.perceive.recall import CLEAR as CLEAR_READING

WIDTH, LENGTH = 40, 54
WIN = "234m567p345888s55z"
FOUR_SETS, FIVE_SETS = (replace(ANY_PLAY, sets=(sets,)) for sets in (4, 5))
RIICHI = replace(FOUR_SETS, melds_apart=True, indicators=True)


def row(text, x=0.0, y=0.0):
    """`x` is a face-down tile, `?` an unreadable one, a space a slight gap, and `_` a gap of one tile."""
    placed = []
    for digits, suit, other in re.findall(r"(\d+)([mpszf])|(.)", text):
        for code in [digit + suit for digit in digits] or [other]:
            if code not in " _":
                placed.append((code, x, y))
            x += 0.15 if code == " " else 1.01
    return placed


def faces_of(code):
    """`code` may be `2m/3m`: the first face, narrowly ahead of the second. Or each face's probability."""
    if code in ("x", "?"):
        return np.full(len(TILES), (code == "?") / len(TILES))
    shares = code if isinstance(code, dict) else dict(zip(code.split("/"), (0.6, 0.38), strict=False))
    shares = dict.fromkeys(shares, 0.985) if len(shares) == 1 else shares
    return np.array([shares.get(str(tile), (1 - sum(shares.values())) / len(TILES)) for tile in TILES])


def seen(placed, degrees=0, margins=(2, 2, 2, 2)):
    """A tile is a code, x, y, and perhaps its presence and its turn. Margins run clockwise from the left."""
    rng, boxes, presences = random.Random(0), [], []
    for code, x, y, *more in placed:
        presence, turn = (*more, *(0.75 if code == "x" else 1, 0)[len(more) :])
        centre = complex(x + rng.gauss(0, 0.01), y + rng.gauss(0, 0.01)) * cmath.rect(
            WIDTH, math.radians(degrees)
        )
        cosine, sine = (abs(part(math.radians(degrees + turn))) for part in (math.cos, math.sin))
        half = complex(WIDTH * cosine + LENGTH * sine, WIDTH * sine + LENGTH * cosine) / 2
        boxes.append([(centre - half).real, (centre - half).imag, (centre + half).real, (centre + half).imag])
        presences.append(presence)
    xyxy = np.array(boxes).reshape(-1, 4)
    xyxy -= np.tile(xyxy[:, :2].min(0, initial=np.inf) - WIDTH * np.array(margins[:2]), 2)
    width, height = (
        (xyxy[:, 2:].max(0, initial=0) + WIDTH * np.array(margins[2:])).round().astype(int).tolist()
    )
    faces = np.array([faces_of(code) for code, *_ in placed]).reshape(-1, len(TILES))
    return Detections.from_faces(
        xyxy.clip(0, (width, height) * 2), np.array(presences), faces, Frame(width, height)
    )


def read(placed, play=ANY_PLAY, **view):
    return arrange(seen(placed, **view), play)


def kinds(reading):
    return {doubt.kind for doubt in reading.doubts}


def named(reading, kind):
    [doubt] = [doubt for doubt in reading.doubts if doubt.kind == kind]
    return sorted(reading.tiles[place].tile for place in doubt.tiles)


DISCARDS = [
    (code, x, y, 1, 50 * place)
    for place, (code, x, y) in enumerate(
        [("1z", 2, -7), ("9p", 3.6, -7.6), ("4m", 5.1, -6.7), ("1s", 6.4, -8), ("7s", 4.6, -9), ("2z", 8, -7)]
    )
]
CLEAR = {
    "one row": (row(WIN), WIN),
    "slight gaps": (row("234m 567p 345s 888s 55z"), WIN),
    "a hand in play": (row("147m258p369s1234z"), "147m258p369s1234z"),
    "meld beyond": (row("234m567p345s55z") + row("888s", 2, -2.5), "234m567p345s55z [888s]"),
    "meld in front": (row("234m567p345s55z") + row("768s", 2, 2), "234m567p345s55z [678s]"),
    "melds in line": (row("234m567p55z__345s_888s"), "234m567p55z [345s] [888s]"),
    "two melds touching": (row("234m567p55z__345888s"), "234m567p55z [345s] [888s]"),
    "melds stacked in a corner": (
        row("234m567p55z") + row("345s", 10, 0) + row("888s", 10, -1.5),
        "234m567p55z [345s] [888s]",
    ),
    "flowers touch the meld": (
        row("234m567p345s55z") + row("27f888s", 0, -2.5),
        "234m567p345s55z [888s] 27f",
    ),
    "flower touches the hand": (row(f"3f{WIN}"), f"{WIN} 3f"),
    "lone flower": (row(WIN) + row("3f", 1, -2.5), f"{WIN} 3f"),
    "wind indicator": (row(WIN) + row("1z27f", 0, -2.5), f"{WIN} 27f"),
    "exposed kong": (row("234m567p345s55z__8888s"), "234m567p345s55z [8888s]"),
    "concealed kong": (row("234m567p345s55z_x88sx"), "234m567p345s55z (8888s)"),
    "concealed kong in the row": (row("234m567p345s55zx88sx"), "234m567p345s55z (8888s)"),
    "a kong with every tile face down": (row("234m567p345s55z_xxxx"), "234m567p345s55z (xxxx)"),
    "a shadow taken for a back": ([*row(WIN), ("x", 14.1, 0, 0.25)], WIN),
    "four alike that are no kong": (row("222234m567p888s55z"), "222234m567p888s55z"),
    "discards and a wall": (row(WIN) + DISCARDS + row("x" * 12, 0, -11), WIN),
    "a kong that touches the row": (
        row("234m567p345s55z") + row("8888s", 2, -1.38),
        "234m567p345s55z [8888s]",
    ),
    "a stray tile beside a win": ([*row(WIN), ("9m", 6, -4, 1, 30)], WIN),
}


@pytest.mark.parametrize("name", CLEAR)
def test_clear_layouts_are_sure(name):
    placed, hand = CLEAR[name]
    reading = read(placed)
    assert (reading.hand, reading.doubts, reading.sure) == (format_hand(parse_hand(hand)), (), True)


@pytest.mark.parametrize("degrees", [10, 90, 265])  # perception turns steeper rows square
@pytest.mark.parametrize("name", CLEAR)
def test_clear_layouts_stay_sure_when_turned(name, degrees):
    placed, hand = CLEAR[name]
    reading = read(placed, degrees=degrees)
    assert (reading.hand, reading.sure) == (format_hand(parse_hand(hand)), True)


@pytest.mark.parametrize("name", CLEAR)
def test_clear_layouts_are_read_upside_down(name):
    placed, hand = CLEAR[name]
    assert read(placed, degrees=180).hand == format_hand(parse_hand(hand))


TWO_ROWS = {
    "apart": (row("234m567p55z") + row("345888s", 0, -2.2), "234m567p55z [345s] [888s]"),
    "the pair's lies beyond": (row("234m567p55z") + row("345888s", 0, 2.2), "234m567p55z [345s] [888s]"),
    "the pair's is the shorter": (
        row("234m55z") + row("567p345888s", -2, -2.2),
        "234m55z [567p] [345s] [888s]",
    ),
    "touching, with flowers": (
        row("234m55z") + row("26f567p345888s", -3, -1.4),
        "234m55z [567p] [345s] [888s] 26f",
    ),
}


@pytest.mark.parametrize("name", TWO_ROWS)
def test_of_two_rows_the_one_with_the_pair_is_held(name):
    placed, hand = TWO_ROWS[name]
    readings = [read(placed, degrees=degrees) for degrees in (0, 10, 90, 265)]
    assert {(reading.hand, reading.sure) for reading in readings} == {(hand, True)}


def facing_away_after(count, detections):
    """The first `count` tiles are upright, and the rest upside down."""
    detections.facing[:count], detections.facing[count:] = (0.9, 0.01, 0.08, 0.01), (0.08, 0.01, 0.9, 0.01)
    return detections


def test_a_meld_across_the_table_is_another_players():
    placed = row(WIN) + row("777z", 3, -16)
    reading = arrange(facing_away_after(14, seen(placed)))
    assert (reading.hand, reading.sure, read(placed).hand) == (WIN, True, WIN)


@pytest.mark.parametrize("name", CLEAR)
def test_neither_a_mirror_nor_the_boxes_order_nor_the_scale_changes_a_reading(name):
    first = seen(CLEAR[name][0])
    width, height = first.frame.width, first.frame.height
    mirrored = first.xyxy[:, [2, 1, 0, 3]] * (-1, 1, -1, 1) + (width, 0, width, 0)
    second = replace(first, xyxy=3 * mirrored, frame=Frame(3 * width, 3 * height))[
        np.arange(len(first))[::-1]
    ]
    assert arrange(second).hand == arrange(first).hand
    assert arrange(second).confidence == pytest.approx(arrange(first).confidence, abs=0.002)


@pytest.mark.parametrize("place", [(14, 0), (-1.7, -0.4, 1, 40), (6, -2)])
def test_the_tile_set_apart_is_the_winning_tile(place):
    reading = read([*row("23m567p345888s55z"), ("4m", *place)])
    assert (reading.hand, reading.winning_tile, reading.sure) == (WIN, "4m", True)


def test_a_mere_gap_in_a_row_names_no_winning_tile():
    assert read(row("2m 34m567p345888s55z")).winning_tile is None


CLUSTERS = [
    *row("234m", 0, 0),
    *row("567p", 4.4, 0.6),
    *[("3s", 1, -2.4, 1, 30), ("4s", 1.9, -1.9, 1, 30), ("5s", 0.1, -2.9, 1, 30)],
    *[("8s", 5, -2 - place, 1, 90) for place in range(3)],
    *row("55z", 7.6, -1.8),
]
UNCLEAR = {
    "five clusters": CLUSTERS,
    "five clusters among discards": CLUSTERS + [(code, x, y - 2, *more) for code, x, y, *more in DISCARDS],
    "a gap between every two sets": row("234m_567p_345s_888s_55z"),
    "two bare rows that touch": row("234m567p55z") + row("345888s", 0, -1.4),
    "a block": [
        tile for n, one in enumerate(["234m", "567p", "345s", "888s", "55z"]) for tile in row(one, 0, 1.4 * n)
    ],
    "one narrow gap": row("234m567p345s55z   888s"),
    "a sideways tile in the row": [*row("234m567p345s55z8s"), ("8s", 12.3, 0.17, 1, 90), ("8s", 13.5, 0)],
}


@pytest.mark.parametrize("name", UNCLEAR)
def test_unclear_exposure_is_a_doubt_with_each_possibility(name):
    reading = read(UNCLEAR[name])
    assert kinds(reading) == {"melds"}
    assert {WIN, "234m567p345s55z [888s]"} <= set(reading.layouts)


def test_a_face_up_kong_in_the_row_may_be_of_either_kind():
    assert read(row("234m567p3458888s55z")).layouts == ("234m567p345s55z [8888s]", "234m567p345s55z (8888s)")


@pytest.mark.parametrize(
    ("text", "one_row"),
    [
        (WIN, True),
        ("234m567p3458888s55z", True),
        ("234m567p345s55zx88sx", True),
        ("234m567p345s55z__888s", False),
        ("234m567p345s55z__8888s", False),
    ],
)
def test_a_reading_says_whether_any_set_lay_apart(text, one_row):
    assert read(row(text)).one_row is one_row


def test_a_sideways_tile_in_the_row_is_certainly_a_call_where_melds_lie_apart():
    reading = read(UNCLEAR["a sideways tile in the row"], RIICHI)
    assert (reading.hand, reading.sure, reading.one_row) == ("234m567p345s55z [888s]", True, False)


def test_an_added_kong():
    sideways = [("8s", 13.7, y, 1, 90) for y in (0.17, -0.85)]
    reading = read([*row("234m567p345s55z"), ("8s", 12.5, 0), *sideways, ("8s", 14.9, 0)], RIICHI)
    assert (reading.hand, reading.sure) == ("234m567p345s55z [8888s]", True)


def test_a_kongs_backs_may_pass_for_white_dragons():
    reading = read(row("234m567p345s11z_5z88s5z"), FOUR_SETS)
    assert reading.hand == "234m567p345s11z (8888s)"
    assert [tile.tile for tile in reading.tiles if tile.role == "meld"] == ["x", "8s", "8s", "x"]


def test_a_face_in_the_wall_is_offered_as_an_indicator_under_rules_that_have_them():
    placed = [*row(WIN), *row("xx3pxxxx", 5, -5), ("9m", 0, -7, 1, 30)]
    reading = read(placed, RIICHI)
    assert (reading.hand, [reading.tiles[place].tile for place in reading.indicators]) == (WIN, ["3p"])
    assert read(placed).indicators == ()


def test_a_kongs_fourth_tile_on_top_shows_out_of_line():
    placed = [*row("234m567p345s55z"), *row("8s_8s", 14), ("8s", 15, -0.45)]
    assert read(placed).hand == "234m567p345s55z [8888s]"


def test_each_tile_names_its_meld():
    reading = read(row("234m55z") + row("xxxx_888s_576p", 0, -2.5))
    melds = {(tile.meld, tile.tile) for tile in reading.tiles if tile.role == "meld"}
    assert reading.hand == "234m55z [567p] [888s] (xxxx)"
    assert melds == {(0, "5p"), (0, "6p"), (0, "7p"), (1, "8s"), (2, "x")}


def test_the_rules_settle_a_close_reading_and_say_so():
    reading = read([*row("23m567p345888s55z"), ("6m/4m", -1, 0)])
    assert (reading.hand, named(reading, "face"), reading.doubts[0].alternatives) == (WIN, ["4m"], ("6m",))


def test_a_remote_reading_that_would_win_is_a_doubt_but_is_not_taken():
    reading = read([*row("23m567p345888s55z"), ({"6m": 0.93, "4m": 0.05}, -1, 0)])
    assert (reading.hand, reading.doubts[0].alternatives) == ("236m567p345888s55z", ("4m",))


@pytest.mark.parametrize(("face", "presence"), [({"5z": 0.45, "6z": 0.01}, 1), ("5z", 0.45)])
def test_a_weak_reading_is_doubted_though_it_makes_a_win(face, presence):
    reading = read([*row("234m567p345888s5z"), (face, 13.13, 0, presence)])
    assert (reading.hand, named(reading, "face")) == (WIN, ["5z"])


def test_a_clear_tile_is_never_changed_to_make_a_win():
    assert read(row("236m567p345888s55z")).hand == "236m567p345888s55z"


def test_a_close_reading_of_a_flower_is_a_doubt_though_the_hand_wins():
    assert named(read([*row(WIN), ("2f/3f", 1, -2)]), "face") == ["2f"]


def test_an_unreadable_face_is_a_guess_that_says_so():
    reading = read(row("234m5p?7p345888s55z"))
    [doubt] = reading.doubts
    assert (doubt.kind, reading.sure, reading.hand) == ("face", False, WIN)
    assert reading.tiles[doubt.tiles[0]].confidence < 0.2


def test_many_weak_faces_are_blur():
    weak = [({code: 0.4, "7z": 0.1}, x, y) for code, x, y in row("147m258p369s1234z")]
    assert read(weak).doubts[0].kind == "blur"


@pytest.mark.parametrize(
    ("placed", "hand"),
    [
        (row("234m567p345888s55777z"), "234m567p345888s55777z"),
        (row(WIN) + row("777z", 2, -2), f"{WIN} [777z]"),
        (row("234m567p55z") + row("345s_888s_777z", 0, -2), "234m567p55z [345s] [888s] [777z]"),
    ],
)
def test_a_set_too_many_is_not_trimmed_to_a_win(placed, hand):
    reading = read(placed, FOUR_SETS)
    assert reading.hand == hand
    assert "tile_count" in kinds(reading)


@pytest.mark.parametrize("play", [ANY_PLAY, FIVE_SETS])
@pytest.mark.parametrize(
    ("placed", "hand"),
    [
        (row("234m567p345888s55777z"), "234m567p345888s55777z"),
        (row(WIN) + row("777z", 2, -2), f"{WIN} [777z]"),
        (row("147m258p369s1234567z"), "147m258p369s1234567z"),
    ],
)
def test_a_hand_of_five_sets_is_sure_where_it_may_be_played(placed, hand, play):
    reading = read(placed, play)
    assert (reading.hand, reading.sure) == (hand, True)


def test_four_sets_are_too_few_where_five_are_played():
    assert "16 or 17 tiles, but 14" in " ".join(doubt.message for doubt in read(row(WIN), FIVE_SETS).doubts)


def test_a_set_in_a_line_among_near_discards_is_not_left_out():
    heap = [(code, x, y + 2, *more) for code, x, y, *more in DISCARDS]
    reading = read(row(WIN) + row("777z", 3, -3.4) + heap, FOUR_SETS)
    assert (reading.hand, kinds(reading)) == (f"{WIN} [777z]", {"tile_count"})


def test_a_discard_that_would_win_is_not_taken():
    assert read(row("23m567p345888s55z") + DISCARDS).hand == "23m567p345888s55z"


def test_a_far_flower_may_or_may_not_belong():
    reading = read(row(WIN) + row("3f", 4, -11))
    assert named(reading, "membership") == ["3f"]
    assert {reading.hand, *reading.doubts[0].alternatives} == {WIN, f"{WIN} 3f"}


def test_a_neighbours_flowers_face_the_neighbour():
    assert read([*row(WIN), *((f"{n}f", 15, -7 - n, 1, 90) for n in (1, 2, 3))]).hand == WIN


def test_far_flowers_that_lie_as_the_hand_does_are_not_left_out():
    assert read(row(WIN) + row("123f", 9, -10)).hand == f"{WIN} 123f"


def test_upright_flowers_across_the_table_are_named():
    reading = arrange(facing_away_after(17, seen(row(WIN) + row("123f", 9, -13))))
    assert named(reading, "membership") == ["1f", "2f", "3f"]
    assert {reading.hand, *reading.doubts[0].alternatives} >= {WIN, f"{WIN} 123f"}


def test_of_two_hands_the_nearer_is_read():
    far = [(code, 0.75 * x + 2, -8) for code, x, _ in row("111222333m444p66z")]
    detections = seen(row(WIN) + far)
    detections.xyxy[14:] += np.array([WIDTH, LENGTH, -WIDTH, -LENGTH]) / 8
    assert arrange(detections).hand == WIN


def test_a_hand_at_the_frames_edge_is_read_before_a_farther_one_that_is_upside_down():
    detections = seen(row(WIN) + row("124668p2234556z", 0.5, -6), margins=(0.5, 7, 0.5, 0.3))
    assert arrange(detections).hand == WIN
    reading = arrange(facing_away_after(14, detections))
    assert (reading.hand, reading.sure) == (WIN, True)


@pytest.mark.parametrize("name", CLEAR)
def test_clear_layouts_stay_sure_when_the_reader_knows_which_way_tiles_face(name):
    detections = seen(CLEAR[name][0])
    detections.facing[detections.face_up] = (0.9, 0.01, 0.08, 0.01)
    reading = arrange(detections)
    assert (reading.hand, reading.sure) == (format_hand(parse_hand(CLEAR[name][1])), True)


def test_flowers_half_out_of_the_frame_are_doubted():
    assert not read(row(WIN) + row("???", 3, -2.5), margins=(2, -0.7, 2, 2)).sure


def test_a_faint_stray_is_no_flower():
    assert read([*row(WIN), ({"3f": 0.4, "1p": 0.2}, 4, -5, 0.2)]).hand == WIN


def test_a_fifth_copy_is_doubted_by_name():
    assert named(read(row("222223m567p888s55z")), "face") == ["2m"] * 5


def test_a_missed_tile_is_doubted_where_it_left_a_gap():
    assert named(read(row("234m5p_7p345888s55z")), "tile_count") == ["5p", "7p"]


def test_a_ready_hand_may_be_a_win_with_a_tile_missed():
    assert kinds(read(row("234m567p345888s5z"))) == {"tile_count"}


def test_a_policy_doubt_does_not_bend_the_confidence():
    reading = read([*row("234m567p345888s5z"), ({"5z": 0.45, "6z": 0.01}, 13.13, 0)])
    assert (kinds(reading), reading.confidence > 0.8) == ({"face"}, True)


@pytest.mark.parametrize("recalled", [False, True])
def test_a_face_that_a_memory_may_have_misnamed_is_doubted_though_it_wins(recalled):
    found = seen([*row("234m567p345888s5z"), ({"5z": CLEAR_READING, "6z": 0.01}, 13.13, 0)])
    assert kinds(arrange(replace(found, recalled=recalled))) == ({"face"} if recalled else set())


def test_a_short_hand_at_the_edge_may_be_cut_off():
    assert "cut_off" in kinds(read(row("234m567p345888s"), margins=(2, 2, 0, 2)))


def test_a_win_that_fills_the_frame_is_sure():
    assert read(row(WIN), margins=(0.1, 0.1, 0.1, 0.1)).sure


@pytest.mark.parametrize("placed", [[], row("xxxxxx")])
def test_no_hand(placed):
    reading = read(placed)
    assert (reading.hand, kinds(reading), reading.confidence) == ("", {"no_hand"}, 0)


def test_anothers_model_is_never_sure():
    reading = arrange(replace(seen(row(WIN)), calibrated=False))
    assert (reading.hand, reading.sure, kinds(reading)) == (WIN, False, {"uncalibrated"})


def with_red(placed, chances):
    detections = seen(placed)
    detections.red[[*chances]] = [*chances.values()]
    return detections


def test_red_fives_are_written_only_where_they_count():
    detections = with_red(row("345m567p345s55z") + row("555s", 2, -2.5), {2: 0.99, 9: 0.99, 12: 0.99})
    reading = arrange(detections, replace(ANY_PLAY, red_fives=True))
    assert (reading.hand, reading.sure) == ("340m567p345s55z [055s]", True)
    assert [tile.tile for tile in reading.tiles if tile.role == "meld"] == ["5s", "0s", "5s"]
    assert arrange(detections).hand == "345m567p345s55z [555s]"


def test_a_five_that_may_be_red_is_a_doubt():
    detections = with_red(row(WIN), {3: 0.4})
    [doubt] = arrange(detections, replace(ANY_PLAY, red_fives=True)).doubts
    assert (doubt.kind, doubt.alternatives, arrange(detections).sure) == ("face", ("0p",), True)


def test_every_five_is_a_doubt_where_red_ones_count_and_the_reader_cannot_tell():
    reading = read(row(WIN), replace(ANY_PLAY, red_fives=True))
    assert (reading.hand, {doubt.alternatives for doubt in reading.doubts}) == (WIN, {("0p",), ("0s",)})


def test_the_chosen_rules_decide_which_reading_wins():
    placed = [*row("1133m4499p77s226z"), ("7z/6z", 13.13, 0)]
    hands = [read(placed, play_of(rules, None, None)).hand for rules in ("hong-kong", "guangdong")]
    assert hands == ["1133m4499p77s2267z", "1133m4499p77s2266z"]


def test_a_chow_that_lies_apart_is_a_doubt_where_none_may_be_claimed():
    reading = read(row("234m567p888s55z__345s"), play_of("guangdong", None, None))
    assert (kinds(reading), reading.layouts[1]) == ({"melds"}, WIN)


@pytest.mark.parametrize("seed", range(60))
def test_any_arrangement_gives_a_reading_that_agrees_with_itself(seed):
    rng = random.Random(seed)
    codes = rng.sample([*TILE_BY_CODE, "x", "x", "?", "1m/2m", "5z/3f"], rng.randint(1, 12))
    spots = [
        (rng.randrange(12) + rng.gauss(0, 0.1), rng.randrange(4) * 1.4) for _ in range(rng.randint(1, 70))
    ]
    reading = read([(rng.choice(codes), *spot, rng.uniform(0.2, 1)) for spot in spots])
    hand = parse_hand(reading.hand)
    held = {tile.tile for tile in reading.tiles if tile.role != "ignored"} - {"x"}
    assert held == set(map(str, hand.playing_tiles + hand.bonus))
    assert len(reading.tiles) == len(spots)
    assert reading.sure == (not reading.doubts)
    assert reading.confidence >= SURE or not reading.sure
    for place, meld in enumerate(hand.melds):
        assert {tile.tile for tile in reading.tiles if tile.meld == place} - {"x"} == set(
            map(str, meld.tiles)
        )
    assert score(reading).hand is not None


def test_the_search_is_bounded_on_a_full_table_of_like_tiles():
    reading = read([("1m/2m", x, 1.4 * y) for x in range(20) for y in range(10)])
    assert (len(reading.tiles), reading.sure) == (200, False)
