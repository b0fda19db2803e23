"""`sikwu label` and `sikwu evaluate`, as a person runs them."""

import json
import re
import shutil
import subprocess

import cv2
import numpy as np
import pytest
from PIL import Image

from sikwu.datasets.formats import read_labelled
from sikwu.datasets.history import histories_in
from sikwu.vision.networks.manifest import SHIPPED

SAMPLE = SHIPPED.parents[1] / "api" / "sample.jpg"
ONE = ("--workers", "1")


def test_the_sample_exports_find_no_disagreement(shared, sikwu):
    folder = shared / "faults" / "labels"
    cases = [case for case in folder.iterdir() if case.name != "photo"]
    assert len(cases) == 8
    for case in cases:
        printed = sikwu("label", folder / "photo", "--out", "out", "--compare", case, *ONE).stdout
        assert "Compared 1 of 1 photos.\n0 boxes disagree" in printed, case.name


def test_a_roboflow_zip_with_unclear_names_is_compared_and_evaluated_once_mapped(tmp_path, sikwu):
    shutil.copy(SAMPLE, tmp_path / "IMG 1.jpg")
    sikwu("label", "IMG 1.jpg", "--out", "ours", *ONE)
    stem, names = "IMG-1_jpg.rf." + "a1" * 16, [f"{rank}{suit}" for suit in "CDB" for rank in range(1, 10)]
    names += [
        "EW",
        "SW",
        "WW",
        "NW",
        "WD",
        "GD",
        "dragon_3",
        *(f"{rank}{kind}" for kind in "FS" for rank in range(1, 5)),
    ]
    for part in ("images", "labels"):
        (tmp_path / "set" / "valid" / part).mkdir(parents=True)
    shutil.copy(SAMPLE, tmp_path / "set" / "valid" / "images" / f"{stem}.jpg")
    lines = (tmp_path / "ours" / "labels" / "train" / "IMG 1.txt").read_text().splitlines()
    (tmp_path / "set" / "valid" / "labels" / f"{stem}.txt").write_text("\n".join(lines[1:]))
    (tmp_path / "set" / "data.yaml").write_text(f"val: ../valid/images\nnames: {names}")
    shutil.make_archive(tmp_path / "set", "zip", tmp_path / "set")
    refused, mapping = sikwu("evaluate", "set.zip"), tmp_path / "set.zip.classes.yaml"
    assert (refused.returncode, "'dragon_3'" in refused.stderr, mapping.name in refused.stderr) == (
        2,
        True,
        True,
    )
    mapping.write_text(mapping.read_text().replace('"dragon_3": ', '"dragon_3": red'))
    assert "1 boxes disagree" in sikwu("label", "IMG 1.jpg", "--out", "ours", "--compare", "set.zip").stdout
    assert '"compared":"../set.zip"' in (tmp_path / "ours" / "report.html").read_text("utf-8")
    measured = json.loads(sikwu("evaluate", "set.zip", "--json", "--failures", "failed", *ONE).stdout)
    assert (measured["recall"], measured["precision"]) == (1, (len(lines) - 1) / len(lines))
    assert [(one["label"], one["count"]) for one in measured["confusions"]] == [("none", 1)]
    assert [path.name for path in (tmp_path / "failed").iterdir()] == [f"{stem}.jpg.marked.jpg"]


def test_evaluate_agrees_with_pycocotools_on_real_labels(shared, tmp_path, sikwu, coco_scores):
    boxes, folder = shared / "data" / "boxes", tmp_path / "set"
    for part in ("images", "labels"):
        (folder / part).mkdir(parents=True)
    shutil.copy(boxes / "data.yaml", folder)
    for label in sorted((boxes / "labels" / "val").iterdir())[::5]:
        faces = [line for line in label.read_text().splitlines() if int(line.split()[0]) < 42]
        (folder / "labels" / label.name).write_text("\n".join(faces))
        shutil.copy(boxes / "images" / "val" / f"{label.stem}.jpg", folder / "images")
    measured = json.loads(sikwu("evaluate", folder, "--json").stdout)
    sikwu("label", folder / "images", "--out", "out", "--format", "coco")
    photos, found = read_labelled(folder), histories_in(tmp_path / "out")
    theirs = coco_scores([one.boxes for one in photos], [found[one.image.stem].latest for one in photos])
    assert (measured["map50"], measured["map50_95"]) == pytest.approx(theirs, abs=0.005)
    assert 0.3 < measured["map50_95"] < measured["map50"]
    assert Image.open(tmp_path / "confusions.png").width > 1000


@pytest.mark.parametrize("label_format", ["yolo", "label-studio"])
def test_the_model_is_not_graded_against_itself(tmp_path, sikwu, label_format):
    sikwu("label", SAMPLE, "--out", "out", "--format", label_format, "--hands", "jsonl", *ONE)
    shutil.copytree(
        tmp_path / "out", tmp_path / "bare", ignore=shutil.ignore_patterns(".sikwu", "hands.jsonl")
    )
    for folder in ("out", "bare"):
        refused = sikwu("evaluate", folder, *ONE)
        assert (refused.returncode, refused.stdout, "own output" in refused.stderr) == (2, "", True)
    assert re.search(r"all +1 +\d+ +\d+ +1.000 +1.000", sikwu("evaluate", "bare", "--reviewed", *ONE).stdout)
    index = tmp_path / "out" / "hands.jsonl"
    index.write_text(index.read_text().replace("2f", "3f", 1))
    corrected = sikwu("evaluate", "out", "--json", *ONE)
    assert json.loads(corrected.stdout)["totals"]["all"]["tiles_exact"] == 0
    assert "map50" not in corrected.stdout
    assert "Left out" in corrected.stderr


def test_evaluate_does_not_read_its_own_output(tmp_path, sikwu):
    shutil.copy(SAMPLE, tmp_path / "a.jpg")
    for name, text in (
        ("data.yaml", "train: .\nnames: [7z]"),
        ("a.txt", "0 .21 .51 .07 .11"),
        ("results.json", ""),
    ):
        (tmp_path / name).write_text(text)
    first, second = (sikwu("evaluate", ".", "--json", "--failures", "failed", *ONE).stdout for _ in range(2))
    assert (json.loads(first)["photos"], json.loads(first)["recall"], second) == (1, 1, first)


def test_a_video_gives_each_scene_once(tmp_path, sikwu):
    table, rng = cv2.resize(cv2.imread(str(SAMPLE)), (800, 600)), np.random.default_rng(0)
    swapped = table.copy()
    swapped[385:455, 515:565] = table[385:455, 570:620]  # one tile
    video = cv2.VideoWriter(str(tmp_path / "my clip.MP4"), cv2.VideoWriter_fourcc(*"mp4v"), 10, (760, 560))
    for scene in (table, swapped, table[::-1, ::-1], table):
        for _ in range(12):  # held in the hand
            shake = cv2.getRotationMatrix2D((400, 300), rng.normal(0, 0.5), 1)
            shake[:, 2] += rng.normal(-20, 4, 2)
            video.write(
                cv2.convertScaleAbs(
                    cv2.warpAffine(scene, shake, (760, 560), borderMode=cv2.BORDER_REPLICATE),
                    alpha=rng.uniform(0.9, 1),
                )
            )
    video.release()
    (tmp_path / "broken.mov").write_bytes(b"no video")
    done = sikwu("label", "my clip.MP4", "broken.mov", "--out", "out", *ONE)
    assert (done.returncode, done.stderr) == (1, "")
    assert "Took 3 distinct frames from 'my clip.MP4'" in done.stdout
    assert "'broken.mov': The video is damaged" in done.stdout
    photos = read_labelled(tmp_path / "out", held_out=True)
    assert [len(photo.boxes) >= 15 for photo in photos] == [True] * 3
    assert sikwu("label", "my clip.MP4", "--out", "out").stdout.startswith("0 labelled, 3 done before")


def test_similar_photos_stay_on_one_side_of_the_split_run_after_run(hands, tmp_path, sikwu):
    originals = sorted(hands.glob("lime-*"))[:10]
    (tmp_path / "photos").mkdir()

    def add(ending, change):
        for path in originals:
            change(Image.open(path)).save(tmp_path / "photos" / f"{path.stem}_{ending}.jpg")

    def sides():
        photos = read_labelled(tmp_path / "out", held_out=True)
        assert all(photo.file.parent.name == photo.split for photo in photos)
        return {(photo.image.stem.partition("_")[0], photo.split) for photo in photos}

    add("a", lambda image: image)
    add("b", lambda image: image.point(lambda value: value * 0.8))
    assert "16 photos are in train, and 4 in val." in sikwu("label", "photos", "--out", "out").stdout
    first = sides()
    assert len(first) == len(originals)
    add("c", lambda image: image.crop((5, 5, *image.size)))
    assert "24 photos are in train, and 6 in val." in sikwu("label", "photos", "--out", "out").stdout
    assert sides() == first


def test_a_folder_from_the_first_release_carries_on_and_gains_a_val(tmp_path, sikwu, hands, old_labeller):
    (tmp_path / "photos").mkdir()
    shutil.copy(SAMPLE, tmp_path / "photos" / "old.jpg")
    subprocess.run([*old_labeller("b86905f"), "label", "photos", "--out", "out"], cwd=tmp_path, check=True)
    (before,) = read_labelled(tmp_path / "out", held_out=True)
    for name in ("lime-10.jpg", "red-03.jpg"):
        shutil.copy(hands / name, tmp_path / "photos")
    printed = sikwu("label", "photos", "--out", "out", *ONE).stdout
    assert printed.startswith("2 labelled, 1 done before, 0 failed. 2 photos are in train, and 1 in val.")
    assert before in read_labelled(tmp_path / "out")
    assert "val: images/val" in (tmp_path / "out" / "data.yaml").read_text()
    assert "Photos: 3." in (tmp_path / "out" / "report.html").read_text("utf-8")
    before.file.write_text("")
    again = sikwu("label", "--out", "out", "--again", "--min-confidence", "0.1", *ONE).stdout
    assert "Labelled 2 photos again" in again
    assert (before.file.read_text(), "Left 1 photo that a person has touched" in again) == ("", True)


def test_a_roboflow_zip_keeps_its_val_out_of_training(tmp_path, sikwu, train_extra):
    from sikwu.models.training.corpus import gather_own

    boxes = [{"category_id": 1, "bbox": [x, 412, 80, 102]} for x in (213, 289, 368)]
    for split, names in (("train", "ab"), ("valid", "c")):
        (folder := tmp_path / "set" / split).mkdir(parents=True)
        held = {
            "categories": [{"id": 0, "name": "tiles"}, {"id": 1, "name": "RD"}],
            "images": [
                {"id": name, "file_name": f"{name}.jpg", "width": 1200, "height": 900} for name in names
            ],
            "annotations": [box | {"image_id": name} for name in names for box in boxes[: 1 + len(names)]],
        }
        (folder / "_annotations.coco.json").write_text(json.dumps(held))
        for name in names:
            shutil.copy(SAMPLE, folder / f"{name}.jpg")
    shutil.make_archive(tmp_path / "tiles", "zip", tmp_path / "set")
    corpus, aside = gather_own(tmp_path / "tiles.zip")
    assert [(photo.image.name, len(photo.loaded().labels)) for photo in corpus.annotated] == [
        ("a.jpg", 3),
        ("b.jpg", 3),
    ]
    assert [photo.image.name for photo in aside] == ["c.jpg"]
    measured = sikwu("evaluate", "tiles.zip", "--split", "valid", "--json", *ONE)
    assert [json.loads(measured.stdout)[key] for key in ("photos", "labels", "recall")] == [1, 2, 1]


def test_misread_photos_of_one_name_each_get_a_picture(tmp_path, sikwu):
    for split in ("train", "val"):
        (folder := tmp_path / "set" / split).mkdir(parents=True)
        shutil.copy(SAMPLE, folder / "a.jpg")
        (folder / "a.txt").write_text("0 .5 .5 .1 .1")
    (tmp_path / "set" / "classes.txt").write_text("7z")
    sikwu("evaluate", "set", "--failures", "failed", *ONE)
    pictures = sorted(path.name for path in (tmp_path / "failed").iterdir())
    assert pictures == ["a.jpg.2.marked.jpg", "a.jpg.marked.jpg"]
