"""Label, correct a few, teach, and label the rest again."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw
from typer.testing import CliRunner

from sikwu.api.cli.commands import app
from sikwu.api.cli.teaching import teach_labels
from sikwu.datasets.annotations import Box, Extras, Origin, agree, boxes_of, paired, same_boxes
from sikwu.datasets.batch import approval
from sikwu.datasets.batch.convert import convert
from sikwu.datasets.batch.listings import read_listing
from sikwu.datasets.batch.overruling import overruled
from sikwu.datasets.batch.run import Batch, label_batch
from sikwu.datasets.formats import FORMATS, labelme, read_all, read_labelled, yolo
from sikwu.datasets.formats.tree import Tree
from sikwu.scoring import InputError
from sikwu.scoring.core.notation import parse_tiles
from sikwu.scoring.core.tiles import Tile
from sikwu.vision.files import detect
from sikwu.vision.layout.arrange import arrange
from sikwu.vision.networks.manifest import SHIPPED
from sikwu.vision.networks.runtime import load_models
from sikwu.vision.perceive.memory import MOST_EXAMPLES, Example, memory_file, parse_memory

SAMPLE = SHIPPED.parents[1] / "api" / "sample.jpg"
FACES, CORRECTED, REST = parse_tiles("19m28p3s"), "ab", "cdef"
ONE = ("--workers", "1")


def strange_photo(places, number):
    """The sample, with a design on its tiles that no reader could know."""
    photo, boxes = Image.open(SAMPLE), []
    for count, place in enumerate(places):
        tile, (x0, y0, x1, y1) = FACES[(count + number) % len(FACES)], place.in_pixels(photo.size)
        face, rng = Image.new("RGB", (60, 80), (232, 230, 220)), np.random.default_rng(tile)
        for colour in ("darkred", "navy", "darkgreen"):
            ImageDraw.Draw(face).line(rng.integers(5, (55, 75), (4, 2)).ravel().tolist(), colour, 5)
        photo.paste(face.resize((round(x1 - x0) - 10, round(y1 - y0) - 10)), (round(x0) + 5, round(y0) + 5))
        boxes.append(Box(place.xyxy, tile))
    return photo.resize((800, 600)).point(lambda value: value * (1 - number / 30)), tuple(boxes)


def now(out):
    return {photo.image.stem: photo for photo in read_all(Tree(out))}


def errors(out, truth, names=REST):
    photos = now(out)
    return sum(not agree(*pair) for name in names for pair in paired(truth[name], photos[name].boxes))


def again(out, memory=None, report=lambda done, total: None):
    return label_batch(Batch([], out, workers=1, memory=memory, again=True), report)


@pytest.fixture(scope="module")
def strange(tmp_path_factory):
    """A folder with `photos`, `out` of which two are corrected, with one slip, and `memory.json`."""
    folder, truth = tmp_path_factory.mktemp("loop"), {}
    found = boxes_of(detect(SAMPLE.read_bytes(), load_models(SHIPPED, 1), square_rows=False))
    places = sorted(found, key=lambda box: box.tile)  # by position, a pixel would decide the order
    (folder / "photos").mkdir()
    for number, name in enumerate(CORRECTED + REST):
        photo, truth[name] = strange_photo(places, number)
        photo.save(folder / "photos" / f"{name}.jpg", quality=92)
    label_batch(Batch([folder / "photos"], folder / "out", workers=1), lambda done, total: None)
    slipped = truth | {"a": (Box.named("7z", truth["a"][0].xyxy), *truth["a"][1:])}
    photos = now(folder / "out")
    yolo.overwrite(folder / "out", [replace(photos[name], boxes=slipped[name]) for name in CORRECTED])
    command = [sys.executable, "-m", "sikwu.api.cli", "teach", "out", "--memory", "memory.json", *ONE]
    printed = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    return folder, truth, printed


@pytest.fixture
def loop(strange, tmp_path):
    """A copy, which is also a folder that was moved."""
    shutil.copytree(strange[0], tmp_path, dirs_exist_ok=True, copy_function=shutil.copy)
    return tmp_path / "out", tmp_path / "memory.json", strange[1]


def test_teaching_uses_only_a_persons_labels_and_leaves_out_a_slip(strange):
    folder, _, printed = strange
    examples = parse_memory((folder / "memory.json").read_bytes())
    assert {(one.tile, one.lesson) for one in examples} == {(tile, True) for tile in FACES}
    assert len(examples) <= 5 * len(FACES)
    assert "Left out 4 photos whose labels are still the model's own." in printed
    assert "Left out 1 likely slip" in printed
    assert "labelled 7z, and the others 1m" in printed


def test_labelling_again_mends_the_rest_and_says_so(loop, sikwu):
    out, _, truth = loop
    corrections, before = {name: now(out)[name].file.read_bytes() for name in CORRECTED}, errors(out, truth)
    (out.parent / "photos").rename(out.parent / "renamed")
    command = ("label", ".", "--out", "out", "--memory", "memory.json", *ONE)
    assert "Other models or options labelled 6 earlier photos. Add --again" in sikwu(*command).stderr
    printed = sikwu(*command, "--again").stdout
    assert printed.startswith("0 labelled, 6 done before")
    assert "Labelled 4 photos again, and 4 changed.\nBoxes: " in printed
    assert "Left 2 photos that a person has touched." in printed
    assert errors(out, truth) <= before / 10 > 3
    assert {name: now(out)[name].file.read_bytes() for name in CORRECTED} == corrections
    assert again(out, out.parent / "memory.json").changes.current == 4
    assert (again(out).changes.changed, errors(out, truth)) == (4, before)  # the way back


def saved_by_a_tool(photo):
    """In whole pixels, and in another order."""
    boxes = (
        replace(
            box,
            xyxy=tuple(
                int(edge) / side for edge, side in zip(box.in_pixels((800, 600)), (800, 600) * 2, strict=True)
            ),
        )
        for box in reversed(photo.boxes)
    )
    return replace(photo, boxes=tuple(boxes))


@pytest.mark.parametrize("name", FORMATS)
def test_no_touch_is_undone_in_any_format(loop, name):
    source, memory, truth = loop
    convert(source, out := source.with_name(name), name, None, lambda done, total: None)
    c, d, e, f = (replace(now(out)[one], size=(800, 600)) for one in REST)
    nudged = replace(e.boxes[0], xyxy=tuple(edge + 3 / 600 for edge in e.boxes[0].xyxy))
    edits = [replace(c, boxes=c.boxes[1:]), replace(d, boxes=()), replace(e, boxes=(nudged, *e.boxes[1:]))]
    FORMATS[name].overwrite(out, [*edits, saved_by_a_tool(f)])
    before = now(out)
    changes = again(out, memory).changes
    assert (changes.photos, changes.changed, changes.touched) == (1, 1, 5)
    assert [one for one, photo in now(out).items() if photo != before[one]] == ["f"]
    assert (errors(out, truth, "f") <= 1, now(out)["f"].origin) == (True, Origin.PREDICTED)


@pytest.mark.parametrize("name", FORMATS)
def test_a_photo_that_was_found_right_is_kept_or_restored(loop, sikwu, name):
    source, memory, _ = loop
    convert(source, out := source.with_name(name), name, None, lambda done, total: None)
    first = now(out)

    def approve(photos, *options):
        paths = (str(first[one].image) for one in photos)
        return CliRunner().invoke(app, ["approve", *paths, *options], catch_exceptions=False).stdout

    def unchanged():
        return "".join(
            one for one, photo in sorted(now(out).items()) if same_boxes(photo.boxes, first[one].boxes)
        )

    assert approve("ac").splitlines() == [
        "Approved 1 photo, which --again will leave alone.",
        "Left 1 photo that a person has already touched.",
    ]
    printed = sikwu("label", "--out", name, "--again", "--memory", memory, *ONE).stdout
    assert ("`sikwu approve --back 1 PHOTO`" in printed, unchanged()) == (True, "abc")
    assert "Put back the earlier labels of 1 photo." in approve("cd", "--back", "1")
    assert "Put back the earlier labels of 0 photos." in approve("cd", "--back", "1")
    assert (unchanged(), now(out)["c"].origin, now(out)["d"].origin) == (
        "abcd",
        Origin.CHECKED,
        Origin.CHECKED,
    )
    assert "Withdrew the approval of 1 photo." in approve("ac", "--withdraw")
    assert (again(out, memory).changes.changed, unchanged()) == (1, "abd")


def test_the_images_folder_alone_has_the_corrections_that_lie_beside_it(loop, sikwu):
    source, _, truth = loop
    convert(source, out := source.with_name("labelme"), "labelme", None, lambda done, total: None)
    file = now(out)["c"].file
    as_written = file.read_bytes()
    labelme.overwrite(out, [replace(now(out)["c"], boxes=truth["c"])])
    file.rename(out / file.name)
    file.write_bytes(as_written)
    sikwu("convert", "labelme/images", "--out", "new", "--format", "coco")
    converted = now(out.with_name("new"))
    assert (same_boxes(converted["c"].boxes, truth["c"]), len(converted)) == (True, 6)
    assert (converted["c"].origin, converted["d"].origin) == (Origin.CORRECTED, Origin.PREDICTED)
    assert read_all(Tree(file))[0].origin is Origin.PREDICTED  # a file that is named is read alone


def test_a_second_list_of_hands_is_said_to_be_separate(loop, sikwu):
    said = [sikwu("label", "--out", "out", "--hands", kind, *ONE).stderr for kind in ("csv", "jsonl", "csv")]
    assert ["are separate lists" in one for one in said] == [False, True, False]


def test_an_approval_counts_in_a_lesson_and_survives_a_conversion(loop, sikwu):
    out, memory, _ = loop
    refused = sikwu("approve", "photos/c.jpg")
    assert (refused.returncode, "Give the photo's copy" in refused.stderr) == (2, True)
    assert "Approved 4 photos" in sikwu("approve", "out/labels").stdout
    assert " in 6 photos." in sikwu("teach", "out", "--memory", "new.json", *ONE).stdout
    convert(out, out.with_name("coco"), "coco", None, lambda done, total: None)
    assert again(out.with_name("coco"), memory).changes.touched == 6


@pytest.mark.parametrize("kind", ["csv", "jsonl"])
def test_listed_hands_follow_the_labels_but_keep_a_persons_changes(loop, sikwu, kind):
    out = loop[0]
    path, command = out / f"hands.{kind}", ("label", "--out", "out", *ONE)

    def rows():
        return {Path(file).stem: row for file, row in read_listing(path, ()).rows.items()}

    assert "Listed the hands of 6 photos" in sikwu(*command, "--hands", kind, "--rules", "classical").stdout
    assert rows()["b"]["hand"] == "11199m288p333s" != rows()["c"]["hand"]  # only a person knew these faces
    edits = [{**rows()["e"], "hand": "123m"}, {**rows()["c"], "who": "East"}]
    path.write_text("".join(read_listing(path, ["who"]).with_rows(edits)), "utf-8")
    printed = sikwu(*command, "--again", "--memory", "memory.json").stdout
    assert f"Read 3 hands in {Path('out', path.name)} again, and 3 changed.\nLeft 1 row of" in printed
    path.rename(updated := path.with_stem("updated"))
    sikwu(*command, "--hands", kind, "--rules", "classical", "--memory", "memory.json")
    afresh = rows()
    updated.replace(path)
    assert [rows()[name]["hand"] for name in "cde"] == [afresh["c"]["hand"], afresh["d"]["hand"], "123m"]
    assert (rows()["c"]["who"], rows()["c"]["rules"], len(rows())) == ("East", "classical", 6)
    assert "has 6 rows under other rules" in sikwu(*command, "--rules", "mcr").stderr
    (out / ".sikwu" / f"{path.name}.json").unlink()  # as in a folder from 0.4.0
    before = path.read_bytes()
    assert "keeps 6 rows that this release did not write" in sikwu(*command, "--again").stderr
    assert path.read_bytes() == before
    path.write_bytes(b"\xff")
    damaged = sikwu(*command)
    assert (damaged.returncode, "no longer UTF-8" in damaged.stderr, path.read_bytes()) == (0, True, b"\xff")


def test_a_hand_is_read_from_a_persons_boxes():
    seen = detect(SAMPLE.read_bytes(), load_models(SHIPPED, 1))
    labels, hand = boxes_of(seen), arrange(seen).hand
    missed = seen[seen.faces.argmax(1) != Tile.P3]
    assert arrange(missed).hand != hand == arrange(overruled(missed, labels, Extras())).hand
    assert boxes_of(overruled(seen, labels[1:], Extras())) == tuple(
        replace(box, confidence=1) for box in labels[1:]
    )
    assert not arrange(overruled(seen, (), Extras())).hand


def test_deleted_files_stay_deleted_and_an_earlier_label_may_be_put_back(loop):
    out, memory, _ = loop
    first = now(out)
    earlier = first["e"].file.read_text()
    first["c"].file.unlink()
    first["d"].image.unlink()
    assert again(out, memory).changes.changed == 2
    first["e"].file.write_text(earlier)
    assert again(out, memory).changes.current == 1
    assert (first["c"].file.exists(), first["d"].image.exists()) == (False, False)
    assert (now(out)["e"].origin, "d" in now(out)) == (Origin.CORRECTED, False)


def test_corrections_may_be_in_other_files_than_sikwu_wrote(loop):
    """X-AnyLabeling saves its own file beside each photo, and CVAT exports them all."""
    out, memory, truth = loop
    convert(out, out.with_name("coco"), "coco", None, lambda done, total: None)
    c, d, e, f = (replace(now(out)[one], size=(800, 600)) for one in REST)
    labelme.add(
        out, lambda: [replace(c, boxes=truth["c"]), replace(e, origin=Origin.CHECKED), saved_by_a_tool(f)]
    )
    FORMATS["coco"].overwrite(out.with_name("coco"), [replace(d, boxes=())])
    shutil.copy(out.with_name("coco") / "annotations.json", out / "export.json")
    summary = again(out, memory)
    assert (summary.changes.changed, summary.changes.touched) == (1, 5)
    assert sorted(file.name for file in summary.elsewhere) == ["c.json", "export.json"]
    photos = now(out)
    assert (errors(out, truth, "c"), photos["d"].boxes, photos["e"].origin) == (0, (), Origin.CHECKED)
    assert (errors(out, truth, "f") <= 1, photos["f"].origin) == (True, Origin.PREDICTED)


def test_a_task_that_was_submitted_with_no_boxes_is_a_correction(loop):
    convert(loop[0], out := loop[0].with_name("studio"), "label-studio", None, lambda done, total: None)
    task = {"data": {"image": "/data/upload/1/0a1b2c3d-c.jpg"}, "annotations": [{"result": []}]}
    (out / "project-1.json").write_text(json.dumps([task]))
    assert (now(out)["c"].boxes, now(out)["c"].origin, len(now(out))) == ((), Origin.CHECKED, 6)


def test_an_approved_task_counts_beside_the_submitted_ones(loop):
    convert(loop[0], out := loop[0].with_name("studio"), "label-studio", None, lambda done, total: None)

    def used():
        return "".join(sorted(photo.image.stem for photo in read_labelled(out, held_out=True)))

    approval.approve(copies := [now(out)[name].image for name in "cd"], 0)
    assert used() == "abcd"
    task = {"data": {"image": "/data/upload/1/0a1b2c3d-c.jpg"}, "annotations": [{"result": []}]}
    (out / "project-1.json").write_text(json.dumps([task]))
    assert [photo.image.stem for photo in read_labelled(out, held_out=True) if not photo.boxes] == ["c"]
    approval.withdraw(copies)
    assert used() == "abc"


def test_a_stopped_run_keeps_what_it_did_and_a_correction_made_meanwhile(loop):
    out, memory, _ = loop
    photos = now(out)

    def correct_and_stop(done, total):
        if done == 2:
            for name in REST[:3]:
                photos[name].file.write_text("")
        if done == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        again(out, memory, correct_and_stop)
    assert [photos[name].file.read_text() for name in REST[:3]] == [""] * 3
    assert now(out)["f"].boxes != photos["f"].boxes
    assert again(out, memory).changes.current == 1


def test_labels_that_a_killed_run_left_pending_are_written_and_counted_once(loop, monkeypatch):
    out, memory, truth = loop
    before = errors(out, truth)
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr("sikwu.datasets.batch.ledger.Ledger.settle", lambda *given: sys.exit())
        again(out, memory)
    assert [now(out)[name].origin for name in REST] == [Origin.PREDICTED] * 4
    changes = again(out).changes
    assert (changes.photos, changes.changed, errors(out, truth)) == (4, 0, before)


def test_labels_that_cannot_be_read_stop_it(loop):
    out, memory, _ = loop
    now(out)["c"].file.write_text("41 oops")
    with pytest.raises(InputError, match=r"c\.txt, line 1"):
        again(out, memory)


def test_teaching_again_replaces_what_those_photos_taught(loop, capsys):
    out, memory, truth = loop
    other = parse_memory(memory.read_bytes())[0]
    others = [Example(other.tile, other.jpeg + bytes(count + 1)) for count in range(MOST_EXAMPLES - 30)]
    memory.write_bytes(memory_file([*others, *parse_memory(memory.read_bytes())]))
    photos = now(out)
    renamed = {
        name: [Box.named("1z", box.xyxy) for box in truth[name] if box.tile is FACES[0]] for name in CORRECTED
    }
    yolo.overwrite(out, [replace(photos[name], boxes=boxes) for name, boxes in renamed.items()])
    teach_labels(out, memory, None, None, False, 1)
    examples = parse_memory(memory.read_bytes())
    assert (examples[: len(others)], {str(one.tile) for one in examples[len(others) :]}) == (others, {"1z"})
    assert "from these photos" in capsys.readouterr().out


def test_a_corrected_folder_is_not_labelled_without_its_corrections(loop, sikwu):
    refused = sikwu("label", "out/images", "--out", "new", "--format", "coco")
    assert (refused.returncode, "sikwu convert" in refused.stderr) == (2, True)
    assert not loop[0].with_name("new").exists()
    shutil.rmtree(loop[0] / ".sikwu")
    assert "out/images has labels of its own" in sikwu("label", "out/images", "--out", "new", *ONE).stderr
    with pytest.raises(InputError, match="only the model's own"):
        teach_labels(loop[0].with_name("new"), loop[0].with_name("new.json"), None, None, False, 1)


def test_backs_and_red_fives_are_labelled_on_request_and_read_back(hands, tmp_path, sikwu):
    (folder := tmp_path / "photos").mkdir()
    shutil.copy(hands / "japan-01.jpg", folder)
    photo = Image.open(SAMPLE)
    for box in boxes_of(detect(SAMPLE.read_bytes(), load_models(SHIPPED, 1)))[5:7]:
        ImageDraw.Draw(photo).rounded_rectangle(
            box.in_pixels(photo.size), 8, (225, 125, 25), (150, 80, 15), 2
        )
    photo.save(folder / "backs.jpg")

    def codes(out):
        return {box.code for photo in now(tmp_path / out).values() for box in photo.boxes} & {*extras}

    extras = ["back", "0m", "0p", "0s"]
    sikwu("label", "photos", "--out", "out", *ONE)
    assert not codes("out")
    yaml = tmp_path / "out" / "data.yaml"
    yaml.write_text(f"nc: 42\n{yaml.read_text()}# a note\nflipud: 0\n")
    sikwu("label", "--out", "out", "--again", "--backs", "--red-fives", *ONE)
    assert codes("out") == {*extras}
    assert (tmp_path / "out" / "classes.txt").read_text().split()[41:] == ["8f", *extras]
    assert ("# a note" in yaml.read_text(), "nc:" in yaml.read_text()) == (True, False)
    assert again(tmp_path / "out").changes.current == 2  # the folder keeps its options
    convert(tmp_path / "out", tmp_path / "coco", "coco", None, lambda done, total: None)
    measured = json.loads(sikwu("evaluate", "coco", "--reviewed", "--json", *ONE).stdout)
    assert [measured["classes"][code]["recall"] for code in extras] == [1] * 4
    learned = [
        (label.kind.name, label.red)
        for one in now(tmp_path / "coco").values()
        for label in one.loaded().labels
    ]
    assert {("BACK", None), ("FACE", 1)} < {*learned}
    teach_labels(tmp_path / "coco", tmp_path / "memory.json", None, None, True, 1)
    assert {*parse_tiles("5m5p5s")} < {
        one.tile for one in parse_memory((tmp_path / "memory.json").read_bytes())
    }


def test_a_least_confidence_and_a_share_for_val(hands, tmp_path, sikwu):
    photos = sorted(hands.glob("lime-*"))[:10]
    printed = sikwu("label", *photos, "--out", "out", "--min-confidence", "0.97", "--val", "50%", *ONE).stdout
    assert "5 photos are in train, and 5 in val." in printed
    assert "less sure than 0.97" in printed
    written = convert(tmp_path / "out", tmp_path / "new", "coco", None, lambda done, total: None).photos
    assert min(box.confidence for photo in written for box in photo.boxes) >= 0.97
    refused = sikwu("label", *photos, "--out", "out", "--val", "20")
    assert (refused.returncode, "fraction" in refused.stderr) == (2, True)
