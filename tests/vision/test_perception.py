import io

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

from sikwu.datasets.annotations import boxes_of
from sikwu.scoring.core.tiles import TILES, Tile
from sikwu.vision import read
from sikwu.vision.core.boxes import overlaps
from sikwu.vision.files import detect
from sikwu.vision.image.crops import boxed_crop
from sikwu.vision.image.decode import decode
from sikwu.vision.networks.manifest import SHIPPED
from sikwu.vision.networks.runtime import load_models
from sikwu.vision.perceive.detect import perceive
from sikwu.vision.perceive.faces import read_faces

SAMPLE = SHIPPED.parents[1] / "api" / "sample.jpg"


def encoded(image):
    image.save(buffer := io.BytesIO(), "JPEG", quality=92)
    return buffer.getvalue()


def labels(data):
    return [str(box.tile) for box in boxes_of(detect(data, load_models(SHIPPED), square_rows=False))]


def box_of(face):
    return np.array(next(tile.box for tile in read(SAMPLE).tiles if tile.tile == face))


@pytest.mark.parametrize("share", [0.3, 0.5, 0.7, 0.9])
def test_a_close_up_gets_exactly_its_label(share):
    box = box_of("2f")
    middle, reach = (box[:2] + box[2:]) / 2, max(box[2:] - box[:2]) / share / 2
    tile = Image.open(SAMPLE).crop((box + np.array([-5, -5, 5, 12])).tolist())
    (alone := Image.new("RGB", (1200, 900), (34, 98, 74))).paste(tile, (box[:2] - 5).tolist())
    assert labels(encoded(alone.resize((900, 900), box=(*(middle - reach), *(middle + reach))))) == ["2f"]


@pytest.mark.parametrize(
    ("name", "face"),
    [("index-between-dots-4p", "4p"), ("index-above-dots-9p", "9p"), ("close-up-7z-45-percent", "7z")],
)
def test_a_tile_that_was_once_misread(shared, name, face):
    assert labels((shared / "faults" / "photos" / f"{name}.jpg").read_bytes()) == [face]


@pytest.mark.parametrize(
    ("colour", "softness", "reach"),
    [((255, 255, 252), 5, (-4, -6, 4, 6)), ((214, 160, 135), 1, (5, 0, -5, 150))],
    ids=["glare", "finger"],
)
def test_a_hidden_face_is_a_tile_of_unknown_face(colour, softness, reach):
    image, box = Image.open(SAMPLE), box_of("5p")
    ImageDraw.Draw(mask := Image.new("L", image.size)).ellipse((box + reach).tolist(), 255)
    image.paste(colour, mask=mask.filter(ImageFilter.GaussianBlur(softness)))
    seen = detect(encoded(image), load_models(SHIPPED))
    unknown = seen[seen.face_up & ~seen.readable & (seen.presence > 0.5)]
    assert unknown.xyxy == pytest.approx(box[None], abs=10)
    assert sorted([*labels(encoded(image)), "5p"]) == sorted(labels(SAMPLE.read_bytes()))
    reading = read(encoded(image))
    assert not reading.sure
    named = [
        reading.tiles[place] for doubt in reading.doubts if doubt.kind == "face" for place in doubt.tiles
    ]
    assert [tile.box for tile in named] == [pytest.approx(box, abs=10)]


@pytest.mark.parametrize("degrees", [0, 30])
def test_a_small_hand_in_a_corner_is_searched_again_and_boxed_in_its_place(degrees):
    sample = Image.open(SAMPLE).rotate(degrees, Image.Resampling.BICUBIC, True, fillcolor=(34, 98, 74))
    corner = np.array(sample.size) * 3 // 4
    (table := Image.new("RGB", (sample.size + corner).tolist(), (34, 98, 74))).paste(sample, corner.tolist())
    near, far = (read(encoded(image)) for image in (sample, table))
    assert far.hand == near.hand == read(SAMPLE).hand
    [was], [now] = ([tile.box for tile in one.tiles if tile.tile == "2f"] for one in (near, far))
    assert now == pytest.approx(was + np.tile(corner, 2), abs=8)


@pytest.mark.parametrize("degrees", [0, 90, 180, 270, 25, 205])
def test_a_face_points_the_way_that_the_photo_is_turned(degrees):
    image = Image.open(SAMPLE).rotate(degrees, Image.Resampling.BICUBIC, True, fillcolor=(34, 98, 74))
    seen = detect(encoded(image), load_models(SHIPPED), square_rows=False)
    named, turns = seen.faces.argmax(1), round(degrees / 90)
    assert seen.facing[np.isin(named, (Tile.P7, Tile.ORCHID)), turns] == pytest.approx([1, 1], abs=0.25)
    [either_way] = seen.facing[named == Tile.P8]
    assert either_way[turns % 2 :: 2] == pytest.approx([0.5, 0.5], abs=0.2)


def test_a_flower_on_its_side_is_read_again_only_upright():
    crop = boxed_crop(np.asarray(Image.open(SAMPLE)), box_of("2f"))
    steps = read_faces(np.rot90(crop)[None])
    again = steps.send(load_models(SHIPPED).answer(next(steps)))
    assert np.array_equal(again.images, crop[None])


def with_two_plain_tiles(colour, light=(1, 1, 1)):
    image, boxes = Image.open(SAMPLE), np.array([box_of("2p"), box_of("5p")])
    for box in boxes:
        ImageDraw.Draw(image).rounded_rectangle((box + np.array([1, 1, -2, -2])).tolist(), 7, colour)
    lit = Image.fromarray(np.multiply(image, light).astype(np.uint8))
    seen = detect(encoded(lit), load_models(SHIPPED))
    there = seen[overlaps(boxes, seen.xyxy).argmax(1)]
    assert there.presence.min() > 0.5
    return there


@pytest.mark.parametrize("colour", [(235, 150, 75), (240, 200, 60), (60, 160, 100), (185, 150, 220)])
def test_a_coloured_back_lies_face_down(colour):
    assert not with_two_plain_tiles(colour).face_up.any()


@pytest.mark.parametrize("light", [(1, 1, 1), (1, 0.62, 0.25), (0.75, 0.3, 1)])
def test_a_plain_white_face_is_a_dragon_in_light_of_any_colour(light):
    assert with_two_plain_tiles((240, 236, 222), light).faces[:, Tile.WHITE].min() > 0.5


def test_a_five_is_red_only_if_all_its_ink_is():
    def redness(pixels):
        seen = detect(encoded(Image.fromarray(pixels)), load_models(SHIPPED))
        return seen.red[seen.faces.argmax(1) == Tile.P5].item()

    pixels, (x0, y0, x1, y1) = np.array(Image.open(SAMPLE)), box_of("5p") + np.array([5, 5, -5, -5])
    assert redness(pixels) < 0.1  # though its middle dot is red
    face = pixels[y0:y1, x0:x1]
    face[:] = face.min(2, keepdims=True) * (0.2, 0.95, 0.9) + (195, 15, 20)
    assert redness(pixels) > 0.9


def test_a_keyboard_gets_no_label():
    draw = ImageDraw.Draw(image := Image.new("RGB", (900, 500), "grey"))
    for line, letters in enumerate(("1234567890", "QWERTYUIOP", "ASDFGHJKL")):
        for place, letter in enumerate(letters):
            x, y = 60 + 74 * place + 20 * line, 130 + 74 * line
            draw.rounded_rectangle((x, y, x + 66, y + 66), 8, "whitesmoke")
            draw.text((x + 14, y + 10), letter, "black", font_size=26)
    assert labels(encoded(image)) == []


def test_perception_only_asks_questions_so_that_anything_may_answer_them():
    models, steps, asked = load_models(SHIPPED), perceive(decode(SAMPLE.read_bytes())), []
    answer = None
    with pytest.raises(StopIteration) as finished:
        while question := steps.send(answer):
            asked.append(question.network)
            answer = getattr(models, question.network).answer(question.images, question.outputs)
    assert asked == sorted(asked)  # the finder is never asked again once reading has begun
    assert np.array_equal(finished.value.value.faces, detect(SAMPLE.read_bytes(), models).faces)


def test_a_faint_box_is_a_tile_only_where_its_face_reads_clearly():
    models, steps, answer = load_models(SHIPPED), perceive(decode(SAMPLE.read_bytes())), None
    middles = {face: box_of(face).reshape(2, 2).mean(0) for face in ("2f", "5p")}
    with pytest.raises(StopIteration) as finished:
        while question := steps.send(answer):
            answer = getattr(models, question.network).answer(question.images, question.outputs)
            if question.network == "finder":
                for middle in middles.values():
                    offsets = answer[0][0, :2].T * 1200 / question.images.shape[2] - middle
                    answer[0][0, 4, np.abs(offsets).max(1) < 30] *= 0.15
            else:
                answer[0][answer[0].argmax(1) == Tile.P5] *= 0.9
    seen = finished.value.value
    presence = {str(TILES[faces.argmax()]): one for faces, one in zip(seen.faces, seen.presence, strict=True)}
    assert presence["2f"] > 0.95
    assert presence["5p"] < 0.3


def test_nine_dots_under_an_index_are_read_as_nine_though_the_public_crops_file_them_as_eight(shared):
    face = Image.open(shared / "data" / "faces" / "8p" / "350.jpg").resize((90, 120))
    (table := Image.new("RGB", (400, 300), (34, 98, 74))).paste(face, (150, 90))
    assert labels(encoded(table)) == ["9p"]
