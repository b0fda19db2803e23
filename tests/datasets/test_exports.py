"""Other tools' exports of the same two boxes. Where a tool's own writer can be installed, it is used."""

import base64
import copy
import json
import shutil
import zipfile

import numpy as np
import pytest
from PIL import ExifTags, Image

from sikwu.datasets.formats import read_labelled
from sikwu.datasets.labels import Kind
from sikwu.scoring import InputError

# On a photo of 200 by 100 pixels.
RIGHT = [("1s", [20, 10, 60, 30]), ("7z", [100, 50, 120, 90])]
YOLO = "0 0.2 0.2 0.2 0.2\n1 0.55 0.7 0.1 0.4\n"
NAMES = "names: [1B, RD, dice]\n"
HASHED = "IMG-1_jpg.rf.0123456789abcdef0123456789abcdef"
PHOTO = object()


def write(folder, files):
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        if content is PHOTO:
            Image.new("RGB", (200, 100)).save(path)
        elif isinstance(content, bytes):
            path.write_bytes(content)
        else:
            path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    return folder


def assert_right(source, split=""):
    (photo,) = read_labelled(source, held_out=True)
    assert (photo.image.is_file(), photo.split) == (True, split)
    assert [str(box.tile) for box in photo.boxes] == [code for code, _ in RIGHT]
    found = np.array([box.in_pixels((200, 100)) for box in photo.boxes])
    assert found == pytest.approx(np.array([xyxy for _, xyxy in RIGHT]), abs=1.01)


def coco(name, **second):
    return {
        "categories": [{"id": 0, "name": "tiles"}, {"id": 1, "name": "1B"}, {"id": 2, "name": "RD"}],
        "images": [{"id": 0, "file_name": name, "width": 200, "height": 100}],
        "annotations": [
            {"image_id": 0, "category_id": 1, "bbox": [20, 10, 40, 20]},
            {"image_id": 0, "category_id": 2, "bbox": [100, 50, 20, 40]} | second,
        ],
    }


def task(image="/data/upload/3/1a2b3c4d-IMG_1.jpg", second=None):
    size = {"original_width": 200, "original_height": 100, "from_name": "label", "to_name": "image"}
    boxes = (
        {"x": 10, "y": 10, "width": 20, "height": 20, "rotation": 0, "rectanglelabels": ["1B"]},
        second or {"x": 50, "y": 50, "width": 10, "height": 40, "rotation": 0, "rectanglelabels": ["RD"]},
    )
    results = [
        {"id": str(place), "type": "rectanglelabels", "value": one, **size} for place, one in enumerate(boxes)
    ]
    done = {"id": 1, "result": results, "completed_by": 1, "created_at": "", "updated_at": "", "lead_time": 1}
    return {"id": 1, "data": {"image": image}, "annotations": [done], "predictions": [7]}


def labelme(**more):
    shapes = [
        {"label": "1B", "shape_type": "rectangle", "points": [[60, 30], [20, 10]]},
        {"label": "RD", "shape_type": "polygon", "points": [[100, 50], [120, 50], [110, 90]]},
    ]
    return {"shapes": shapes, "imagePath": "..\\photos\\a.jpg", "imageWidth": 200, "imageHeight": 100} | more


def datumaro(shape, name="RD"):
    item = {"id": "a", "image": {"size": [100, 200]}, "annotations": [shape]}
    return {"categories": {"label": {"labels": [{"name": name}]}}, "items": [item]}


TAG = {"image_id": 0, "category_id": 1}
BACKWARDS = {"x": 60, "y": 90, "width": -10, "height": -40, "rotation": 0, "rectanglelabels": ["RD"]}
TURNED = {"bbox": [90, 60, 40, 20], "attributes": {"rotation": 90.0}}
EXPORTS = {
    "Roboflow YOLO": (
        "val",
        {
            "data.yaml": f"train: ../train/images\nval: ../valid/images\ntest: ../test/images\n{NAMES}",
            "README.roboflow.txt": "640x640 (Stretch)",
            f"valid/images/{HASHED}.jpg": PHOTO,
            f"valid/labels/{HASHED}.txt": YOLO,
        },
    ),
    "Roboflow Darknet": (
        "test",
        {"test/_darknet.labels": "1B\nRD", "test/a.jpg": PHOTO, "test/a.txt": YOLO},
    ),
    "Roboflow COCO": ("val", {"valid/_annotations.coco.json": coco("a.jpg"), "valid/a.jpg": PHOTO}),
    "Roboflow CSV": (
        "train",
        {
            "train/_annotations.csv": "filename,width,height,class,xmin,ymin,xmax,ymax\n\n"
            "a.jpg,200,100,1B,20,10,60,30\na.jpg,200,100,RD,100,50,120,90",
            "train/a.jpg": PHOTO,
        },
    ),
    "Ultralytics, from another machine": (
        "val",
        {
            "tiles.yml": f"path: C:\\sets\\tiles\nval: [images/den]\ndownload: exit 1\n{NAMES}",
            "images/den/x/a.b.PNG": PHOTO,
            "labels/den/x/a.b.txt": "\ufeff0.0\t.2 .2 .2 .2 0.93\r\n\r\n1 .5 .5 .6 .5 .6 .9 .5 .9\r\n",
        },
    ),
    "Ultralytics pose": (
        "",
        {
            "data.yaml": f"kpt_shape: [1, 2]\n{NAMES}",
            "images/a.jpg": PHOTO,
            "labels/a.txt": YOLO.replace("\n", " 0.9 0.9\n"),
        },
    ),
    "Ultralytics NDJSON": (
        "val",
        {
            "set.ndjson": '{"type": "dataset", "task": "detect", "class_names": {"0": "1B", "1": "RD"}}\n'
            '{"type": "image", "file": "a.jpg", "split": "val", "annotations": '
            '{"boxes": [[0, 0.2, 0.2, 0.2, 0.2], [1, 0.55, 0.7, 0.1, 0.4]]}}',
            "a.jpg": PHOTO,
        },
    ),
    "CVAT YOLO 1.1": (
        "train",
        {
            "obj.names": "1B\nRD\n",
            "obj.data": "classes = 2",
            "train.txt": "data/obj_train_data/a.jpg",
            "obj_train_data/a.txt": YOLO,
            "my photos/a.png": PHOTO,
        },
    ),
    "CVAT Ultralytics": (
        "train",
        {
            "data.yaml": f"path: .\ntrain: train.txt\n{NAMES}",
            "train.txt": "data/images/Kitchen/a.jpg",
            "labels/Kitchen/a.txt": YOLO,
            "a.jpg": PHOTO,
        },
    ),
    "CVAT COCO": (
        "val",
        {"annotations/instances_Validation.json": coco("a.jpg", **TURNED), "images/Validation/a.jpg": PHOTO},
    ),
    "CVAT for images": (
        "test",
        {
            "annotations.xml": '<annotations><image name="x/a.jpg" subset="Test" width="200" height="100">'
            '<tag label="dim"/><polygon label="1B" points="20,10;60,10;40,30"/>'
            '<box label="RD" xtl="90" ytl="60" xbr="130" ybr="80" rotation="270"/></image></annotations>',
            "images/Test/x/a.jpg": PHOTO,
        },
    ),
    "CVAT for video": (
        "",
        {
            "annotations.xml": "<annotations><meta><original_size><width>200</width><height>100</height>"
            '</original_size></meta><track label="1B"><box frame="3" outside="0" xtl="20" ytl="10" xbr="60" '
            'ybr="30"/><box frame="4" outside="1"/></track><track label="RD"><mask frame="3" outside="0" '
            'left="100" top="50" width="20" height="40"/></track></annotations>',
            "images/frame_000003.PNG": PHOTO,
        },
    ),
    "CVAT Pascal VOC": (
        "val",
        {
            "Annotations/x/a.xml": "<annotation><filename>x/a.jpg</filename><size><width>200</width>"
            "<height>100</height></size><object><name>1B</name><bndbox><xmin>20</xmin><ymin>10</ymin>"
            "<xmax>60</xmax><ymax>30</ymax></bndbox></object><object><name>RD</name><bndbox><xmin>90</xmin>"
            "<ymin>60</ymin><xmax>130</xmax><ymax>80</ymax></bndbox><attributes><attribute>"
            "<name>rotation</name><value>90.0</value></attribute></attributes></object></annotation>",
            "ImageSets/Main/Validation.txt": "x/a\n",
            "JPEGImages/x/a.jpg": PHOTO,
        },
    ),
    "CVAT Datumaro": (
        "",
        {
            "annotations/default.json": {
                "categories": {"label": {"labels": [{"name": "1B"}, {"name": "RD"}]}},
                "items": [
                    {
                        "id": "a",
                        "image": {"path": "a.jpg", "size": [100, 200]},
                        "annotations": [
                            {"type": "bbox", "label_id": 0, "bbox": [20, 10, 40, 20]},
                            {"type": "bbox", "label_id": 1, **TURNED},
                        ],
                    }
                ],
            },
            "images/default/a.jpg": PHOTO,
        },
    ),
    "Label Studio, from uploads": ("", {"project-3-at-2026.json": [task()], "photos/IMG (1).JPG": PHOTO}),
    "Label Studio, a turned box": (
        "",
        {
            "export.json": [
                task(
                    "/data/local-files/?d=images%5Ca+b.jpg",
                    {"x": 60, "y": 50, "width": 20, "height": 20, "rotation": 90, "rectanglelabels": ["RD"]},
                )
            ],
            "images/a+b.jpg": PHOTO,
        },
    ),
    "roLabelImg": (
        "",
        {
            "a.xml": "<annotation><object><name>1B</name><robndbox><cx>40</cx><cy>20</cy>"
            "<w>40</w><h>20</h><angle>0</angle></robndbox></object><object><name>RD</name><robndbox>"
            "<cx>110</cx><cy>70</cy><w>40</w><h>20</h><angle>1.5708</angle></robndbox></object></annotation>",
            "a.jpg": PHOTO,
        },
    ),
    "Ultralytics, with photos listed in the YAML": (
        "val",
        {"data.yaml": f"val: [x/a.jpg]\n{NAMES}", "x/a.jpg": PHOTO, "x/a.txt": YOLO},
    ),
    "YOLO, of a photo called labels": (
        "",
        {"data.yaml": NAMES, "images/labels.jpg": PHOTO, "labels/labels.txt": YOLO},
    ),
    "YOLO, of a photo called Classes": (
        "",
        {"obj.names": "1B\nRD", "Classes.jpg": PHOTO, "Classes.txt": f"\ufeff{YOLO}"},
    ),
    "LabelMe": ("", {"json/a.json": labelme(), "photos/a.jpg": PHOTO}),
    "LabelMe, renamed": ("", {"b.json": labelme(), "b.jpg": PHOTO}),
    "two formats that agree": (
        "",
        {"a.json": labelme(), "a.jpg": PHOTO, "a.txt": YOLO, "classes.txt": "1B\nRD"},
    ),
}


@pytest.mark.parametrize("tool", EXPORTS)
def test_an_export_as_a_folder_and_as_a_zip_file(tmp_path, tool):
    split, files = EXPORTS[tool]
    assert_right(write(tmp_path / "set", files), split)
    assert_right(tmp_path / shutil.make_archive(tmp_path / "my set", "zip", tmp_path, "set"), split)


@pytest.mark.parametrize("kind", ["JSON", "JSON_MIN", "CSV", "TSV", "COCO", "VOC", "YOLO", "YOLO_OBB"])
@pytest.mark.parametrize("second", [None, BACKWARDS], ids=["forwards", "backwards"])
def test_label_studios_own_converter(tmp_path, needs, kind, second):
    config = """<View><Image name="image" value="$image"/><RectangleLabels name="label" toName="image">
        <Label value="RD"/><Label value="1B"/></RectangleLabels></View>"""
    write(tmp_path, {"tasks/1.json": [task(second=second)], "set/IMG_1.jpg": PHOTO})
    converter = needs("label_studio_sdk.converter").Converter(config, str(tmp_path), download_resources=False)
    converter.convert(str(tmp_path / "tasks" / "1.json"), str(tmp_path / "set"), kind, is_dir=False)
    assert_right(tmp_path / "set")


@pytest.mark.parametrize("kind", ["pascal_voc", "createml", "coco", "labelme"])
def test_roboflows_own_library(tmp_path, needs, kind):
    supervision, photo = needs("supervision"), str(write(tmp_path, {"a.jpg": PHOTO}) / "a.jpg")
    boxes = supervision.Detections(np.array([xyxy for _, xyxy in RIGHT], float), class_id=np.array([0, 1]))
    dataset = supervision.DetectionDataset(["bamboo_1", "red"], [photo], {photo: boxes})
    labels = tmp_path / "set" / ("labels.json" if kind in ("createml", "coco") else "labels")
    getattr(dataset, f"as_{kind}")(str(tmp_path / "set" / "images"), str(labels))
    assert_right(tmp_path / "set")


def test_a_photo_inside_its_label_file(tmp_path):
    photo = write(tmp_path, {"a.jpg": PHOTO}) / "a.jpg"
    assert_right(
        write(tmp_path / "set", {"a.json": labelme(imageData=base64.b64encode(photo.read_bytes()).decode())})
    )


def test_a_zip_file_beside_its_photos_writes_nowhere_else(tmp_path):
    write(tmp_path, {"photos/hall/a.jpg": PHOTO})
    with zipfile.ZipFile(tmp_path / "photos" / "job.zip", "w") as archive:
        archive.writestr("annotations\\instances_default.json", json.dumps(coco("a.jpg")))
        archive.writestr("__MACOSX/annotations/._instances_default.json", "\0")
        archive.writestr(str(tmp_path / "stray.md"), "")
    assert_right(tmp_path / "photos" / "job.zip")
    assert not (tmp_path / "stray.md").exists()


@pytest.mark.parametrize("orientation", [5, 6, 7, 8])
def test_labels_on_a_photo_as_it_is_stored_are_turned_with_it(tmp_path, orientation):
    pixels, exif = np.zeros((100, 200, 3), np.uint8), Image.Exif()
    pixels[10:30, 20:60], exif[ExifTags.Base.Orientation] = 255, orientation
    Image.fromarray(pixels).save(write(tmp_path, {"labels.json": coco("a.png")}) / "a.png", exif=exif)
    photo = read_labelled(tmp_path)[0].loaded()
    x0, y0, x1, y1 = np.rint(photo.labels[0].xyxy).astype(int)
    assert (photo.pixels.shape, photo.pixels[y0:y1, x0:x1].min()) == ((200, 100, 3), 255)


def test_only_train_is_read_for_training(tmp_path):
    files = {
        f"{split}/{name}": one
        for split in ("train", "valid")
        for name, one in (("a.jpg", PHOTO), ("l.json", coco("a.jpg")))
    }
    assert [photo.image for photo in read_labelled(write(tmp_path, files))] == [tmp_path / "train" / "a.jpg"]


def test_a_box_with_no_class_is_kept_as_unsure(tmp_path):
    second = {"x": 1, "y": 1, "width": 2, "height": 2, "rectanglelabels": []}
    (photo,) = read_labelled(write(tmp_path, {"export.json": [task(second=second)], "IMG_1.jpg": PHOTO}))
    assert [box.kind for box in photo.boxes] == [Kind.FACE, Kind.UNSURE]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.jpg": PHOTO, "notes.txt": "hello"}, "holds no YOLO, COCO"),
        ({"l.json": coco("a.jpg")}, "labels a.jpg, but there is no such photo"),
        ({"l.json": coco("a.jpg"), "x/a.jpg": PHOTO, "y/a.jpg": PHOTO}, "or several"),
        ({"l.json": coco("a.jpg"), "m.json": coco("a.jpg", category_id=1), "a.jpg": PHOTO}, "differently"),
        ({"l.json": coco("a.jpg", category_id=0), "a.jpg": PHOTO}, "'tiles'.*Fill in"),
        ({"l.json": coco("a.jpg", image_id=5)}, "image 5"),
        ({"l.json": coco("a.jpg", category_id=9)}, "category 9"),
        ({"l.json": coco("a.jpg", bbox=[1, 2, "x", 4])}, "annotations.1.bbox"),
        (
            {"l.json": coco("a.jpg") | {"images": [{"id": 0, "file_name": name} for name in "ab"]}},
            "repeats the image id 0",
        ),
        (
            {"l.json": coco("a.jpg") | {"categories": [{"id": 1, "name": name} for name in ("1m", "2m")]}},
            "repeats the category id 1",
        ),
        (
            {"l.json": json.dumps(coco("a.jpg"))[:-1] + ', "annotations": []}'},
            "repeats the key 'annotations'",
        ),
        ({"l.json": json.dumps([task()]).replace('"id": "1"', '"id": "0"')}, "two boxes of one task"),
        ({"data.yaml": "names: {0: 1m, 0: 2m}"}, "repeats the key '0'"),
        ({"l.json": datumaro({"type": "bbox", "label_id": -1, "bbox": [1, 1, 5, 5]})}, "label_id"),
        ({"l.json": datumaro({"type": "bbox", "label_id": 0, "bbox": [1, 1, 5, 5]}, 5)}, "'5'.*Fill in"),
        ({"a.json": labelme(shapes=[{"label": 0, "points": [[1, 1], [5, 5]]}])}, "'0'.*Fill in"),
        (
            {
                "l.json": [
                    {
                        "image": "a.jpg",
                        "annotations": [
                            {"label": 5, "coordinates": dict.fromkeys(["x", "y", "width", "height"], 5)}
                        ],
                    }
                ]
            },
            "'5'.*Fill in",
        ),
        ({"l.json": coco("a.jpg") | {"annotations": [TAG]}}, "holds no YOLO, COCO"),
        ({"a.json": labelme(shapes=[]), "a.jpg": PHOTO, "l.json": coco("a.jpg")}, "differently"),
        ({"l.json": coco("a.jpg"), "valid/_annotations.coco.json": ""}, "coco.json holds damaged"),
        ({"a.json": labelme(), "b.jpg": PHOTO, "b.json": ""}, "b.json holds damaged"),
        ({"l.csv": "filename,class,xmin,ymin,xmax\na.jpg,RD,1,1,5"}, "in box 1, it lacks ymax"),
        ({"l.json": '{"images": ['}, "l.json holds damaged"),
        ({"labels/a.txt": YOLO, "images/a.jpg": PHOTO}, "'0', '1'.*Fill in"),
        ({"test/l.json": coco("a.jpg"), "test/a.jpg": PHOTO}, "only the splits: test"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, files, cause):
    with pytest.raises(InputError, match=cause):
        read_labelled(write(tmp_path / "set", files))


STRAYS = {
    "results.json": "",
    "results.csv": "",
    "results.ndjson": "",
    "results.xml": "",
    "runs/log.json": '{"epoch": 1, "images": 40}\n{"epoch": 2, "images": 40}',
    "runs/log.ndjson": "[1]\nstopped",
    "runs/model.json": {"shapes": [[1, 3, 640, 640]]},
    "tsconfig.json": "{// a comment\n}",
    "compose.yaml": "a: 1\n---\nb: {{ c }}",
    "players.csv": "名,分\n陳,8".encode("big5"),
    "page.xml": "<p>&nbsp;",
    "tags.json": coco("a.jpg") | {"annotations": [TAG]},
    "keypoints.json": coco("a.jpg") | {"annotations": []},
    "tags.xml": '<annotations><image name="a.jpg" width="200" height="100"><tag/></image></annotations>',
    "datumaro.json": datumaro({"type": "label", "label_id": 0}),
    "createml.json": [{"image": "a.jpg", "annotations": ["1B"]}],
}


@pytest.mark.parametrize("stray", STRAYS)
def test_a_file_that_holds_no_boxes_is_not_the_datasets_labels(tmp_path, stray):
    assert_right(write(tmp_path, {"data.yaml": NAMES, "a.jpg": PHOTO, "a.txt": YOLO, stray: STRAYS[stray]}))


def test_a_file_that_was_named_is_not_skipped(tmp_path):
    with pytest.raises(InputError, match="damaged labels"):
        read_labelled(write(tmp_path, {"l.json": ""}) / "l.json")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("classes.txt", "東\n南"),
        ("set.yaml", "names: [東, 南]"),
        ("l.csv", "filename,class,xmin,ymin,xmax,ymax\na.jpg,東,1,1,5,5"),
        ("l.json", json.dumps(labelme()).replace("RD", "東")),
        ("l.ndjson", '{"type": "dataset", "class_names": ["東"]}'),
        ("l.xml", "<annotation><object><name>東</name></object></annotation>"),
        ("l.xml", '<?xml version="1.0" encoding="Big5"?><annotation><filename>東</filename></annotation>'),
    ],
)
def test_labels_in_big5_are_refused(tmp_path, name, text):
    with pytest.raises(InputError, match=f"{name} is not UTF-8. Save it as UTF-8"):
        read_labelled(write(tmp_path, {name: text.encode("big5"), "a.jpg": PHOTO, "a.txt": YOLO}))


@pytest.mark.parametrize(
    "files",
    [
        {
            "l.xml": '<annotations><image name="a.jpg" width="200" height="100">'
            '<ellipse label="RD" cx="100" cy="50" rx="35" ry="5" rotation="45"/></image></annotations>'
        },
        {
            "l.json": datumaro(
                {
                    "type": "ellipse",
                    "label_id": 0,
                    "points": [65, 45, 135, 55],
                    "attributes": {"rotation": 45},
                }
            )
        },
        {
            "l.json": [
                task(
                    "a.jpg",
                    {"x": 50, "y": 50, "radiusX": 17.5, "radiusY": 5, "rotation": 45, "labels": ["RD"]},
                )
            ]
        },
    ],
    ids=["CVAT", "Datumaro", "Label Studio"],
)
def test_a_turned_ellipse_gets_the_box_that_touches_it(tmp_path, files):
    (photo,) = read_labelled(write(tmp_path, files | {"a.jpg": PHOTO}))
    assert photo.boxes[-1].in_pixels((200, 100)) == [75, 25, 125, 75]


def with_each_value_replaced(held, other):
    yield other
    for key in held if isinstance(held, dict) else range(len(held)) if isinstance(held, list) else ():
        for value in with_each_value_replaced(held[key], other):
            (changed := copy.copy(held))[key] = value
            yield changed


@pytest.mark.parametrize(
    "other", [None, -1, 10**400, "", "x", [], [[]], {}, {"x": 1}], ids=lambda one: f"{one!r:.8}"
)
def test_a_value_of_any_type_anywhere_is_read_or_refused_without_a_traceback(tmp_path, other):
    shape = {"type": "bbox", "label_id": 0, **TURNED}
    write(tmp_path / "set", {"a.jpg": PHOTO})
    refusals = 0
    for held in (
        coco("a.jpg", **TURNED),
        [task("a.jpg", BACKWARDS | {"rotation": 5})],
        labelme(),
        datumaro(shape),
    ):
        for changed in with_each_value_replaced(held, other):
            try:
                read_labelled(write(tmp_path / "set", {"l.json": json.dumps(changed)}))
            except InputError:
                refusals += 1
    assert refusals > 20


def test_a_bug_in_a_reader_is_not_blamed_on_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr("sikwu.datasets.formats.coco.from_size", None)
    with pytest.raises(TypeError):
        read_labelled(write(tmp_path, {"l.json": coco("a.jpg"), "a.jpg": PHOTO}))


def test_photos_of_one_name_are_found_in_linear_time(tmp_path, calls_made):
    def calls(count):
        images = [{"id": n, "file_name": f"uploads/{n}/photo.jpg"} for n in range(count)]
        files = {f"photos/{n}/photo.jpg": "" for n in range(count)}
        folder = write(
            tmp_path / f"set-{count}",
            files | {"l.json": {"images": images, "categories": [], "annotations": []}},
        )
        assert [photo.image for photo in read_labelled(folder)] == [folder / name for name in files]
        return calls_made(lambda: read_labelled(folder))

    assert calls(200) < 5 * calls(50)


def test_a_mistyped_class_is_traced_to_its_photo(tmp_path):
    held = coco("a.jpg")
    held["categories"][2]["name"] = "9o"
    with pytest.raises(InputError, match=r"'9o' is used on a\.jpg"):
        read_labelled(write(tmp_path / "set", {"a.jpg": PHOTO, "labels.json": held}))
