"""Adds lettering, clip art and photos with no mahjong in them to an art folder, from Debian's packages.

python -m sikwu.datasets.render.debian ART
"""

import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

_FONTS = {
    "fonts-aoyagi-kouzan-t": ["AoyagiKouzanT.ttf"],
    "fonts-aoyagi-soseki": ["aoyagi-soseki.ttf"],
    "fonts-arphic-ukai": ["ukai.ttc"],
    "fonts-arphic-uming": ["uming.ttc"],
    "fonts-cns11643-kai": ["TW-Kai-98_1.ttf"],
    "fonts-cwtex-kai": ["cwkai.ttf"],
    "fonts-cwtex-yen": ["cwyen.ttf"],
    "fonts-kaushanscript": ["KaushanScript-Regular.otf"],
    "fonts-kouzan-mouhitsu": ["kouzan-mouhitsu.ttf", "kouzan-mouhitsu-gyosho.ttf"],
    "fonts-liberation": [
        f"Liberation{one}.ttf"
        for one in (
            "Sans-Bold",
            "Sans-Regular",
            "Serif-Bold",
            "Serif-Regular",
            "Serif-BoldItalic",
            "SansNarrow-Bold",
        )
    ],
    "fonts-lxgw-wenkai": ["LXGWWenKai-Bold.ttf"],
    "fonts-reggae": ["ReggaeOne-Regular.ttf"],
    "fonts-seto": ["setofont.ttf"],
    "fonts-smiley-sans": ["SmileySans-Oblique.ttf"],
    "fonts-wqy-microhei": ["wqy-microhei.ttc"],
}
_PICTURES = ("fonts-noto-color-emoji", "fonts-symbola", "openclipart-png")
_PHOTOS = {  # each package's folder of photos, diagrams and screenshots
    "opencv-doc": "doc/opencv-doc",
    "mate-backgrounds": "backgrounds/mate",
    "scratch": "scratch/Media/Backgrounds",
    "fotoxx-common": "fotoxx",
    "gimp-help-en": "gimp",
    "kicad-doc-en": "doc/kicad",
    "qtbase5-doc-html": "qt5/doc",
}
_SUBJECTS = {  # Open Clip Art's folders, and emoji
    "birds": (["animals/birds"], "🐦🦜🦚🦉🐓🦅🦢🦩🕊🦆🦃🐤"),
    "plants": (["plants"], "🌸🌹🌺🌻🌼🌷💐🌱🌿🍀🍁🍂🎋🎍🌾🌲🌳🌴🪷🪻🏵💮"),
    "things": (
        [
            *("people", "buildings", "animals/mammals", "animals/bugs", "animals/fish", "food", "tools"),
            *("containers", "office", "recreation/music", "recreation/party", "recreation/toys", "unsorted"),
        ],
        "🏯⛩🏔⛵🦋🐟🐈🐇🐼🍑🍊🏮🪭❄☀⛄👘🎎🧧🫖",
    ),
}
_MOST_PICTURES, _PICTURE_SIDE, _PHOTO_SIDE = 1500, 96, 640
_LAST_SYMBOLA_EMOJI = 0x1F990


def unpack(packages: Iterable[str], folder: Path) -> Path:
    """Downloads and unpacks without installing. Returns the `share` folder."""
    subprocess.run(["apt-get", "download", "-qq", *packages], cwd=folder, check=True)
    for package in folder.glob("*.deb"):
        subprocess.run(["dpkg", "--extract", package, folder], check=True)
    return folder / "usr" / "share"


def add_art(share: Path, art: Path) -> None:
    (art / "lettering").mkdir(parents=True, exist_ok=True)
    for name in (name for names in _FONTS.values() for name in names):
        shutil.copyfile(next(share.glob(f"fonts/**/{name}")), art / "lettering" / name)
    for subject, (folders, emoji) in _SUBJECTS.items():
        save_pictures([*clip_art(share, folders), *_emoji(share, emoji)], art / subject)
    photos = [path for folder in _PHOTOS.values() for path in share.glob(f"{folder}/**/*.jpg")]
    drawn = [path for folder in _PHOTOS.values() for path in share.glob(f"{folder}/**/*.png")]
    diagrams = [path for path in drawn if path.stat().st_size > 15_000]
    save_photos(sorted(photos) + sorted(diagrams), art / "negatives")


def clip_art(share: Path, folders: Iterable[str]) -> Iterator[Image.Image]:
    root = share / "openclipart" / "png"
    paths = sorted(
        path for folder in folders for path in (root / folder).rglob("*.png") if not path.is_symlink()
    )
    for path in paths[:: len(paths) // _MOST_PICTURES + 1]:
        if path.stat().st_size < 300_000 and max((image := Image.open(path)).size) < 2000:
            yield image


def save_pictures(images: Iterable[Image.Image], folder: Path) -> None:
    """Cropped tight, on white. Those that are nearly empty or a solid block are left out."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, image in enumerate(images):
        image.thumbnail((3 * _PICTURE_SIDE,) * 2)
        flat = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert(
            "RGB"
        )
        inked = np.asarray(flat).min(2) < 235
        x, y, width, height = cv2.boundingRect(inked.astype(np.uint8))
        if min(width, height) >= 30 and 0.1 < inked[y : y + height, x : x + width].mean() < 0.85:
            flat = flat.crop((x, y, x + width, y + height))
            flat.thumbnail((_PICTURE_SIDE,) * 2, Image.Resampling.LANCZOS)
            flat.save(folder / f"picture-{number}.png")


def save_photos(paths: Iterable[Path], folder: Path) -> None:
    """Leaves out the small, the plain and the near copies."""
    folder.mkdir(parents=True, exist_ok=True)
    seen = np.empty((0, 64))
    for number, path in enumerate(paths):
        with Image.open(path) as image:
            image.thumbnail((_PHOTO_SIDE,) * 2)
            photo = image.convert("RGB")
        outline = np.asarray(photo.convert("L").resize((8, 8), Image.Resampling.BOX), float).ravel()
        outline = (outline - outline.mean()) / (8 * outline.std() + 1e-6)
        if min(photo.size) >= 220 and np.std(np.asarray(photo)) > 25 and (seen @ outline < 0.8).all():
            seen = np.vstack([seen, outline])
            photo.save(folder / f"{number}-{path.stem}.jpg", quality=90)


def _emoji(share: Path, letters: str) -> Iterator[Image.Image]:
    for name, last in (("NotoColorEmoji.ttf", sys.maxunicode), ("Symbola_hint.ttf", _LAST_SYMBOLA_EMOJI)):
        font = ImageFont.truetype(next(share.glob(f"fonts/**/{name}")), 109)
        for letter in (letter for letter in letters if ord(letter) < last):
            sheet = Image.new("RGBA", (180, 180), "white")
            ImageDraw.Draw(sheet).text((10, 10), letter, "black", font, embedded_color=True)
            yield sheet


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        add_art(unpack([*_FONTS, *_PICTURES, *_PHOTOS], Path(scratch)), Path(sys.argv[1]))
