"""The files of an export, and the photo among them that a label means."""

import atexit
import os
import re
import shutil
import tempfile
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PureWindowsPath

from sikwu.datasets.files import LEDGER_FOLDER
from sikwu.scoring import InputError
from sikwu.vision.image.decode import is_photo

_UNREADABLE_PHOTOS = (".bmp", ".gif", ".tif", ".tiff")  # found, so that they are refused by name
_ROBOFLOW_ENDING = re.compile(r"(_(jpe?g|png|webp|heic|avif|bmp))?\.rf\.[0-9a-z]{20,32}$")
_STUDIO_OPENING = re.compile(r"^[0-9a-f]{8}(-|__)")


class Tree:
    """`source` is a folder, a zip file, or one label file."""

    def __init__(self, source: Path) -> None:
        source = Path(os.path.abspath(source))  # noqa: PTH100 - `resolve` would follow links
        self.archive = source if source.suffix.lower() == ".zip" and source.is_file() else None
        self.chosen = None if self.archive or source.is_dir() else source
        self.root = _unpacked(source) if self.archive else source.parent if self.chosen else source

    @cached_property
    def files(self) -> list[Path]:
        return list(walk(self.root))

    @cached_property
    def scratch(self) -> Path:
        return _scratch_folder()

    def shown(self, path: Path) -> Path:
        """How a message names a file."""
        if self.archive and path.is_relative_to(self.root):
            return self.archive / path.relative_to(self.root)
        return path

    def photo_at(self, reference: str, file: Path, split: str) -> tuple[Path, bool]:
        """Where tools put the photo that `file` names, and whether it is there."""
        named = PureWindowsPath(reference)
        parts = named.parts[bool(named.anchor) :]
        within = parts[len(parts) - parts[::-1].index("images") :] if "images" in parts[:-1] else parts
        above, subset = file.parent.parent if file.parent != self.root else self.root, _subset(file)
        places: tuple[tuple[Path | str, ...], ...] = (
            (file.parent, *parts),
            (above, "images", subset, *within),
            (file.parent, "images", split, *within),
            (file.parent, "images", *within),
            (above, "images", *within),
            (above, "JPEGImages", *within),
            (above, subset, *within),
        )
        for place in places:
            if os.path.isfile(path := os.path.normpath(os.path.join(*place))):  # noqa: PTH113, PTH118 - faster
                return Path(path), True
        return file.parent.joinpath("images", split, *(part for part in within if part != "..")), False

    def photo_like(self, missing: Path, taken: set[Path]) -> Path | None:
        """The one photo of that name in the export or beside it, though a tool has renamed it."""
        for name in earlier_names(missing.stem):
            if photos := [photo for photo in self._photos.get(name, ()) if photo not in taken]:
                ranks = [_likeness(photo, missing) for photo in photos]
                return photos[ranks.index(max(ranks))] if ranks.count(max(ranks)) == 1 else None
        return None

    @cached_property
    def _photos(self) -> dict[str, list[Path]]:
        photos = list(filter(is_picture, self.files))
        if self.archive and not photos:
            photos = list(filter(is_picture, walk(self.archive.parent)))
        by_name = defaultdict(list)
        for photo in photos:
            by_name[loose_name(photo.stem)].append(photo)
        return by_name


def is_picture(path: Path) -> bool:
    return is_photo(path) or path.suffix.lower() in _UNREADABLE_PHOTOS


def loose_name(stem: str) -> str:
    """Tools and file systems change a name's case, accents and punctuation."""
    return re.sub(r"[\W_]+", "-", unicodedata.normalize("NFC", stem).casefold()).strip("-") or stem


def earlier_names(stem: str) -> list[str]:
    """The name, then what it was before Roboflow or Label Studio added a hash to it."""
    names = [stem, _ROBOFLOW_ENDING.sub("", stem.lower())]
    while (shorter := _STUDIO_OPENING.sub("", names[-1])) != names[-1]:
        names.append(shorter)
    return list(dict.fromkeys(map(loose_name, names)))


def walk(root: Path) -> Iterator[Path]:
    """Follows links, as datasets often link to their photos. sikwu's own output inside `root` is skipped."""
    followed = {root.resolve()}

    def wanted(folder: Path) -> bool:
        if folder.name.startswith((".", "__MACOSX")) or (folder / LEDGER_FOLDER).is_dir():
            return False
        if not folder.is_symlink():
            return True
        target = folder.resolve()
        is_new = target not in followed and not folder.parent.resolve().is_relative_to(target)
        followed.add(target)
        return is_new

    for folder, subfolders, names in os.walk(root, followlinks=True):
        subfolders[:] = sorted(name for name in subfolders if wanted(Path(folder, name)))
        yield from (Path(folder, name) for name in sorted(names) if not name.startswith("._"))


def _subset(file: Path) -> str:
    """CVAT keeps the photos of `instances_default.json` in `images/default`."""
    return file.stem.removeprefix("instances_")


def _likeness(photo: Path, missing: Path) -> tuple[int, bool]:
    return len(set(photo.parent.parts) & set(missing.parent.parts)), photo.name == missing.name


def _scratch_folder() -> Path:
    """It lasts as long as the process, since training opens the photos much later."""
    folder = Path(tempfile.mkdtemp(prefix="sikwu-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def _unpacked(archive: Path) -> Path:
    folder = _scratch_folder()
    try:
        with zipfile.ZipFile(archive) as opened:
            if (size := sum(one.file_size for one in opened.infolist())) > shutil.disk_usage(folder).free / 2:
                advice = "Unpack it on a larger disk."
                raise InputError("bad_dataset", f"{archive} unpacks to {size // 10**6:,} MB. {advice}")
            for member in opened.infolist():
                with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
                    member.filename = member.filename.encode("cp437").decode()
                member.filename = member.filename.replace("\\", "/")  # as PowerShell writes them
                opened.extract(member, folder)
    except InputError:
        raise
    except Exception as error:  # each compression reports damage with its own exception types
        raise InputError("bad_dataset", f"{archive} cannot be unpacked: {error}.") from error
    inside = [path for path in folder.iterdir() if not path.name.startswith((".", "__MACOSX"))]
    return inside[0] if len(inside) == 1 and (inside[0] / LEDGER_FOLDER).is_dir() else folder
