"""Other tools' exports of the same two boxes. Where a tool's own writer can be installed, it is used."""

import base64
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
def test_label_studios_own_converter(tmp_path, needs, kind):
    config = """<View><Image name="image" value="$image"/><RectangleLabels name="label" toName="image">
        <Label value="RD"/><Label value="1B"/></RectangleLabels></View>"""
    write(tmp_path, {"tasks/1.json": [task()], "set/IMG_1.jpg": PHOTO})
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
        ({"l.json": '{"images": ['}, "l.json holds damaged"),
        ({"labels/a.txt": YOLO, "images/a.jpg": PHOTO}, "'0', '1'.*Fill in"),
        ({"test/l.json": coco("a.jpg"), "test/a.jpg": PHOTO}, "only the splits: test"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, files, cause):
    with pytest.raises(InputError, match=cause):
        read_labelled(write(tmp_path / "set", files))
