import json
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
import yaml
from PIL import ExifTags, Image
from typer.testing import CliRunner

from sikwu.api.cli.commands import app
from sikwu.datasets.annotations import FACES, Origin, same_boxes
from sikwu.datasets.batch.convert import convert
from sikwu.datasets.batch.run import Batch, label_batch
from sikwu.datasets.formats import read_labelled
from sikwu.scoring import InputError

NAMES = ["RD", "red 5s", "tile_back", "unknown", "3f_mark"]


def noise(path, seed, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.random.default_rng(seed).integers(0, 256, (60, 80, 3), np.uint8)).save(path, **options)


def converted(source, out, name="yolo", val=None, report=lambda done, total: None):
    return convert(source, out, name, val, report)


@pytest.fixture
def export(tmp_path):
    """As Roboflow lays it out. Each split has a photo called `a`, and two of those are sideways."""
    folder, exif = tmp_path / "export", Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    lines = "".join(f"{number} {0.1 + number / 6} 0.5 0.125 0.25\n" for number in range(len(NAMES)))
    for seed, split in enumerate(("train", "valid", "test")):
        noise(folder / split / "images" / "a.png", seed, exif=exif if seed else b"")
        (folder / split / "labels").mkdir()
        (folder / split / "labels" / "a.txt").write_text(lines)
    noise(folder / "train" / "images" / "empty.jpg", 3)
    splits = "train: ../train/images\nval: ../valid/images\ntest: ../test/images"
    (folder / "data.yaml").write_text(f"{splits}\nnames: {NAMES}")
    return folder


def test_every_format_keeps_every_box_class_and_split(export, tmp_path, sikwu):
    def contents(folder):
        photos = read_labelled(tmp_path / folder, held_out=True)
        return sorted(photos, key=lambda photo: (photo.split, len(photo.boxes)))

    for source, name in pairwise(["export", "coco", "labelme", "label-studio", "yolo"]):
        done = sikwu("convert", source, "--out", name, "--format", name)
        assert done.stdout.splitlines() == [
            f"Wrote 15 upright boxes on 4 photos to {name}, as {name}.",
            "The split: 1 in test, 2 in train, 1 in val.",
        ], done.stderr
        classes = (tmp_path / name / "classes.txt").read_text().split()
        assert classes == [*FACES, "back", "0m", "0p", "0s", "unread", "3f_mark"]
        for before, after in zip(contents("export"), contents(name), strict=True):
            assert (before.split, same_boxes(before.boxes, after.boxes)) == (after.split, True)
            assert Image.open(after.image).size == ((80, 60) if after.split == "train" else (60, 80))
            assert after.origin is not Origin.PREDICTED
    held = yaml.safe_load((tmp_path / "yolo" / "data.yaml").read_text())
    assert [held[key] for key in ("train", "val", "test")] == ["images/train", "images/val", "images/test"]
    assert list(held["names"].values()) == classes
    assert (tmp_path / "label-studio" / "config.xml").read_text().count("<Label value") == len(classes)


def test_all_that_is_left_out_is_named(tmp_path, sikwu):
    def shape(label, points, kind="rectangle"):
        return {"label": label, "points": points, "shape_type": kind}

    box = [[-8, 10], [20, 30]]
    shapes = [shape("1m", box), shape("ignore", box), shape("1m", box[1:], "point"), shape("1m", box[1:] * 2)]
    for seed, name in enumerate(("good", "broken", "unlabelled")):
        noise(tmp_path / "set" / f"{name}.jpg", seed)
    (tmp_path / "set" / "broken.jpg").write_text("no photo")
    for name in ("good", "broken", "missing"):
        held = {"imagePath": f"{name}.jpg", "imageWidth": 80, "imageHeight": 60}
        (tmp_path / "set" / f"{name}.json").write_text(
            json.dumps(held | {"shapes": shapes[: 1 + 3 * (name == "good")]})
        )
    done = sikwu("convert", "set", "--out", "set/out", "--format", "coco")
    assert (done.returncode, done.stdout.splitlines()[:-1]) == (
        1,
        [
            "Wrote 2 upright boxes on 2 photos to set/out, as coco.",
            "Not found, so only their labels were written: 1 photo.",
            "Left out: 1 photo that no label file names.",
            "Left out: 1 shape whose class is `ignore`.",
            "Left out: 1 shape with no class, or no box round one tile.",
            "Left out: 1 shape with no area.",
            "Failed: 1 photo.",
        ],
    )
    assert "broken.jpg" in done.stdout
    boxes = json.loads((tmp_path / "set" / "out" / "annotations.json").read_text())["annotations"]
    assert [one["bbox"] for one in boxes] == [[0, 10, 20, 20]] * 2


@pytest.mark.parametrize(("val", "held"), [(None, 2), (0.7, 7), (0, 0)])
def test_labels_with_no_split_get_one_for_yolo(tmp_path, val, held):
    for number in range(10):
        noise(tmp_path / "set" / f"{number}.jpg", number)
        (tmp_path / "set" / f"{number}.txt").write_text("0 0.5 0.5 0.2 0.2")
    (tmp_path / "set" / "classes.txt").write_text("1m")
    converted(tmp_path / "set", tmp_path / "out", val=val)
    splits = Counter(photo.split for photo in read_labelled(tmp_path / "out", held_out=True))
    assert splits == Counter(train=10 - held, val=held)


def test_a_stopped_conversion_leaves_nothing_and_a_finished_one_is_not_replaced(export, tmp_path):
    def stop(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        converted(export, tmp_path / "out", report=stop)
    assert not (tmp_path / "out").exists()
    converted(export, tmp_path / "out")
    with pytest.raises(InputError, match="holds other files"):
        converted(export, tmp_path / "out")
    summary = label_batch(Batch([export], tmp_path / "out", again=True), lambda done, total: None)
    assert (summary.labelled, summary.earlier, summary.changes.touched) == (0, 4, 4)


def labelme_file(**fields):
    shape = {
        "label": "1m",
        "points": [[8, 10], [20, 30]],
        "shape_type": "rectangle",
        "flags": {"dirty": False},
    }
    noted = {
        "flags": {"worn": True},
        "group_id": 0,
        "description": "false",
        "difficult": True,
        "attributes": {"set": "lime"},
    }
    held = {"imagePath": "a.jpg", "imageWidth": 80, "imageHeight": 60, "flags": {"night": True}}
    return held | {"shapes": [shape | noted | fields, shape]}


def test_attributes_go_through_coco_and_back(tmp_path, sikwu):
    noise(tmp_path / "set" / "a.jpg", 0)
    (tmp_path / "set" / "a.json").write_text(json.dumps(first := labelme_file()))
    for source, name in pairwise(["set", "coco", "labelme"]):
        assert "Left out" not in sikwu("convert", source, "--out", name, "--format", name).stdout
    boxes = json.loads((tmp_path / "coco" / "annotations.json").read_text())["annotations"]
    assert [box.get("attributes") for box in boxes] == [
        {"worn": True, "set": "lime", "description": "false", "group_id": 0, "difficult": True},
        None,
    ]
    last = json.loads((tmp_path / "labelme" / "images" / "a.json").read_text())
    assert first["shapes"][0].items() <= last["shapes"][0].items()
    assert last["flags"] == first["flags"]


VOC = """<annotation><filename>a.jpg</filename><size><width>80</width><height>60</height></size>
<object><name>1m</name><pose>Unspecified</pose><truncated>1</truncated><difficult>1</difficult>
<occluded>0</occluded><bndbox><xmin>8</xmin><ymin>10</ymin><xmax>20</xmax><ymax>30</ymax></bndbox>
<attributes><attribute><name>worn</name><value>False</value></attribute>
<attribute><name>rotation</name><value>0.0</value></attribute></attributes></object></annotation>"""
CVAT = """<annotations><image name="a.jpg" width="80" height="60"><tag label="night"/>
<box label="1m" occluded="1" group_id="2" xtl="8" ytl="10" xbr="20" ybr="30" z_order="0">
<attribute name="worn">true</attribute></box></image></annotations>"""
DATUMARO = {
    "categories": {"label": {"labels": [{"name": "1m"}, {"name": "night"}]}},
    "items": [
        {
            "id": "a",
            "annotations": [
                {"type": "label", "label_id": 1},
                {"type": "bbox", "label_id": 0, "bbox": [8, 10, 12, 20], "attributes": {"occluded": True}},
            ],
        }
    ],
}
COCO = {
    "categories": [{"id": 1, "name": "1m"}],
    "images": [{"id": 1, "file_name": "a.jpg", "width": 80, "height": 60}],
    "annotations": [
        {"image_id": 1, "category_id": 1, "bbox": [8, 10, 12, 20], "area": 240, "keypoints": [9, 11, 2]}
    ],
}
REGION = {"x": 10, "y": 10, "width": 20, "height": 20, "rectanglelabels": ["1m"], "original_width": 80}
TASK = {
    "data": {"image": "a.jpg", "table": "kitchen"},
    "annotations": [
        {"result": [{"value": REGION, "meta": {"text": ["chipped"]}}, {"value": {"choices": ["night"]}}]}
    ],
}
BRIEF_TASK = {"image": "a.jpg", "id": 1, "annotation_id": 1, "label": [REGION], "light": "night"}


@pytest.mark.parametrize(
    ("file", "held", "name", "dropped"),
    [
        ("a.json", labelme_file(), "yolo", "night worn set description group_id difficult"),
        ("a.json", labelme_file(score=0.9), "coco", "score"),
        ("a.xml", VOC, "label-studio", "difficult truncated"),
        ("a.xml", VOC, "labelme", "truncated"),
        ("cvat.xml", CVAT, "yolo", "night worn occluded group_id"),
        ("datumaro.json", DATUMARO, "yolo", "night occluded"),
        ("coco.json", COCO, "coco", "keypoints"),
        ("tasks.json", [TASK], "yolo", "table choices description"),
        ("tasks.json", [TASK], "labelme", "table"),
        ("tasks.json", [BRIEF_TASK], "labelme", "light"),
    ],
    ids=lambda value: value if len(str(value)) < 20 else "",
)
def test_each_attribute_that_is_dropped_is_named(tmp_path, file, held, name, dropped):
    noise(tmp_path / "set" / "a.jpg", 0)
    (tmp_path / "set" / file).write_text(held if isinstance(held, str) else json.dumps(held))
    arguments = ["convert", str(tmp_path / "set"), "--out", str(tmp_path / "out"), "--format", name]
    printed = CliRunner().invoke(app, arguments, catch_exceptions=False).stdout
    names = ", ".join(f"'{one}' (1)" for one in dropped.split())
    assert printed.splitlines()[-1] == f"Left out, as sikwu does not write them in {name}: {names}."


def test_a_path_may_start_at_home(export, tmp_path, sikwu, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    sikwu("label", "~/export/train/images/empty.jpg", "--out=~/out", "--workers", "1")
    assert ((tmp_path / "out" / "data.yaml").exists(), (tmp_path / "~").exists()) == (True, False)
