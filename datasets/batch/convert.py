"""Writes any labels that sikwu reads as a folder of its own, in any format that it writes."""

import hashlib
import os
import shutil
from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from sikwu.datasets.annotations import CLASSES, TRAIN, VAL, Annotated, Box, Extras, Origin
from sikwu.datasets.batch.copies import clean_copy
from sikwu.datasets.batch.ledger import Ledger, open_ledger
from sikwu.datasets.batch.split import FINGERPRINT_BYTES, Member, fingerprint_of_file, for_validation
from sikwu.datasets.files import digest_of, replace_file
from sikwu.datasets.formats import FORMATS, read_all, yolo
from sikwu.datasets.formats.tree import Tree
from sikwu.datasets.history import History, copy_ledger, histories_in, own_folder
from sikwu.datasets.labels import Kind
from sikwu.scoring import InputError
from sikwu.vision.core.cpu import CORES
from sikwu.vision.image.decode import stored_shape
from sikwu.vision.image.draw import is_own_picture

T = TypeVar("T")

_STAGE = ".partial"


class _Copied(NamedTuple):
    digest: str  # of the photo
    size: tuple[int, int]  # of its copy


@dataclass
class Converted:
    photos: list[Annotated] = field(default_factory=list)  # as they were written
    failed: list[tuple[Path, str]] = field(default_factory=list)
    without_photo: int = 0  # their labels were written all the same
    unlabelled: int = 0  # photos that no label file names
    left_out: Counter[str] = field(default_factory=Counter)  # boxes, by the reason
    dropped: Counter[str] = field(default_factory=Counter)  # attributes, by name


def convert(
    source: Path, out: Path, label_format: str, val: float | None, report: Callable[[int, int], None]
) -> Converted:
    """With `val`, train and val are chosen afresh. `report` is told how many are done, of how many."""
    if out.exists() and any(path.name != _STAGE for path in out.iterdir()):
        raise InputError("bad_output", f"{out} holds other files. Choose a new folder.")
    tree = Tree(source)
    histories = histories_in(own := own_folder(tree.root))
    result, writer = Converted(), FORMATS[label_format]
    photos = [_writable(one, histories.get(one.image.stem), result) for one in read_all(tree, histories)]
    result.dropped = _dropped(photos, writer.HOLDS_ATTRIBUTES, histories)
    result.unlabelled = _count_unlabelled(tree, photos)
    sources = _sources(photos)
    with _staged(out) as folder:
        if own and histories:  # so that the new folder still knows a person's labels from the model's
            copy_ledger(own, folder)
        with open_ledger(folder, label_format, converting=True) as ledger:
            if any(ledger.unwritten()):
                raise InputError("bad_dataset", f"{own} is unfinished. Run its `sikwu label` again first.")
            used = Extras.used_in(photos)
            given = {"backs": used.backs or None, "red_fives": used.red_fives or None, "val": val}
            options = ledger.keep_options(given)
            if val is not None:
                photos = [replace(one, split="") if one.split in (TRAIN, VAL) else one for one in photos]
            if val is not None or writer is yolo:
                photos = _with_splits(photos, ledger, options.val)
            copies = {
                one.image: _copy_path(one, sources[one.image], folder, ledger, histories) for one in photos
            }
            with closing(_in_threads(lambda one: _copy(one.image, copies[one.image]), photos)) as outcomes:
                for done, (photo, outcome) in enumerate(zip(photos, outcomes, strict=True), 1):
                    _record(photo, sources[photo.image], copies[photo.image], outcome, ledger, result)
                    report(done, len(photos))
            codes = {*options.extras.classes, *(box.code for one in result.photos for box in one.boxes)}
            writer.add(folder, lambda: result.photos, [code for code in CLASSES if code in codes])
        if not result.photos:
            raise InputError("bad_dataset", "{}: {}".format(*result.failed[0]))
    return result


@contextmanager
def _staged(out: Path) -> Iterator[Path]:
    """A hidden folder, whose files move into `out` only when all are written."""
    is_new, stage = not out.exists(), out / _STAGE
    shutil.rmtree(stage, ignore_errors=True)
    stage.mkdir(parents=True)
    try:
        yield stage
        for path in list(stage.iterdir()):
            path.rename(out / path.name)
    finally:
        shutil.rmtree(stage, ignore_errors=True)
        if is_new and not any(out.iterdir()):
            out.rmdir()


def _writable(photo: Annotated, history: History | None, result: Converted) -> Annotated:
    """With only the boxes that every format can hold, cut to the photo's edges."""
    if (
        history
        and photo.origin is Origin.PREDICTED
        and history.is_current(photo.boxes)
        and not history.pending
    ):
        return replace(photo, boxes=history.latest)  # which have their confidence
    boxes = list[Box]()
    result.left_out["whose class is `ignore`"] += photo.ignored
    for box in photo.boxes:
        x0, y0, x1, y1 = xyxy = tuple(min(max(edge, 0), 1) for edge in box.xyxy)
        if box.kind is Kind.UNSURE:
            result.left_out["with no class, or no box round one tile"] += 1
        elif x0 == x1 or y0 == y1:
            result.left_out["with no area"] += 1
        else:
            boxes.append(replace(box, xyxy=xyxy))
    return replace(photo, boxes=tuple(boxes))


def _dropped(photos: list[Annotated], holds_attributes: bool, own: dict[str, History]) -> Counter[str]:
    """sikwu's own scores are no loss, as the ledger has them."""
    return Counter(
        name
        for photo in photos
        for name, value in photo.all_attributes
        if (value is None or not holds_attributes) and not (name == "score" and photo.image.stem in own)
    )


def _count_unlabelled(tree: Tree, photos: list[Annotated]) -> int:
    labelled = {photo.image for photo in photos}
    others = (path for path in tree.photos if path not in labelled and path.is_relative_to(tree.root))
    return sum(path.suffix.lower() != ".png" or not is_own_picture(path) for path in others)


def _with_splits(photos: list[Annotated], ledger: Ledger, share: float) -> list[Annotated]:
    """Gives each photo that has no split one."""
    if all(photo.split for photo in photos):
        return photos
    records = {record.photo.image.stem: record for record in ledger.records()}

    def member(photo: Annotated) -> Member:
        name, tiles = str(photo.image), tuple(box.tile for box in photo.boxes)
        record = records.get(photo.image.stem)
        fingerprint = (record and record.fingerprint) or _fingerprint(photo.image)
        source, video = (record.source, record.video) if record else (photo.image, None)
        return Member(name, source, fingerprint, tiles, video, photo.split or None)

    members = _in_threads(member, [photo for photo in photos if photo.split in ("", TRAIN, VAL)])
    held = set(for_validation(list(members), share))
    return [replace(one, split=one.split or (VAL if str(one.image) in held else TRAIN)) for one in photos]


def _fingerprint(image: Path) -> bytes:
    with suppress(InputError, OSError):
        return fingerprint_of_file(image)
    return hashlib.shake_128(os.fsencode(image.name)).digest(FINGERPRINT_BYTES)  # which is like no other


def _copy_path(
    photo: Annotated, source: Path, folder: Path, ledger: Ledger, known: dict[str, History]
) -> Path:
    writer = FORMATS[ledger.format]
    name = photo.image.stem if photo.image.stem in known else ledger.names.take(source)
    suffix = ".jpg" if photo.image.exists() else photo.image.suffix or ".jpg"
    return folder / (yolo.FOLDERS[photo.split] if writer is yolo else writer.IMAGES) / f"{name}{suffix}"


def _record(
    photo: Annotated,
    source: Path,
    copy: Path,
    outcome: _Copied | str | None,
    ledger: Ledger,
    result: Converted,
) -> None:
    if isinstance(outcome, str):
        result.failed.append((photo.image, outcome))
    elif outcome:
        result.photos.append(written := replace(photo, image=copy, size=outcome.size))
        ledger.adopt(written, source, outcome.digest)
    elif FORMATS[ledger.format] is yolo or all(photo.size):
        result.photos.append(replace(photo, image=copy))
        result.without_photo += 1
    else:
        result.failed.append((photo.image, f"There is no such photo, and {ledger.format} needs its size."))


def _sources(photos: list[Annotated]) -> dict[Path, Path]:
    """Each photo's path within the folder that holds its whole split, from which its copy is named."""
    by_split, sources = defaultdict[str, list[Path]](list), dict[Path, Path]()
    for photo in photos:
        by_split[photo.split].append(photo.image)
    for images in by_split.values():
        root = os.path.commonpath({image.parent for image in images})
        sources |= {image: image.relative_to(root) for image in images}
    return sources


def _copy(image: Path, copy: Path) -> _Copied | str | None:
    """Text says why it failed, and None that there is no such photo."""
    try:
        clean = clean_copy(data := image.read_bytes())
    except FileNotFoundError:
        return None
    except (InputError, OSError) as error:
        return error.message if isinstance(error, InputError) else f"{error.strerror}."
    replace_file(copy, [clean])
    shape = stored_shape(copy)
    assert shape
    return _Copied(digest_of(data), shape.upright_size)


def _in_threads(work: Callable[[Annotated], T], photos: Sequence[Annotated]) -> Generator[T, None, None]:
    """Closing it drops the work that has not begun."""
    with ThreadPoolExecutor(CORES) as pool:
        yield from pool.map(work, photos)
