"""`sikwu site`, as a command."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from PIL import Image

from sikwu.api.site import parts
from sikwu.api.site.cache import cached
from sikwu.api.site.folder import RECORD, write_folder
from sikwu.scoring import InputError


def site_command(*arguments, **environment):
    command = [sys.executable, "-m", "sikwu.api.cli", "site", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | environment)


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def test_building_again_repeats_exactly_and_keeps_what_the_user_added(site, other_site, tmp_path):
    out = shutil.copytree(other_site, tmp_path / "my site")
    (out / "CNAME").write_text("mine")
    done = site_command(out)
    assert done.returncode == 0, done.stderr
    assert contents(out) == contents(site) | {"CNAME": b"mine"}


@pytest.mark.parametrize("files", [{"notes.txt": "mine"}, {RECORD: "{"}, {RECORD: '{"files": ["../kept"]}'}])
def test_a_folder_that_it_did_not_make_is_left_alone(tmp_path, files):
    (out := tmp_path / "out").mkdir()
    for name, text in (files | {"../kept": "mine"}).items():
        (out / name).write_text(text)
    before, done = contents(tmp_path), site_command(out)
    assert done.returncode == 2
    assert "was not made by `sikwu site`" in done.stderr
    assert contents(tmp_path) == before


def test_a_file_that_the_user_added_is_never_overwritten(tmp_path):
    write_folder(tmp_path, {"index.html": b"old"})
    (tmp_path / "new.js").write_text("mine")
    with pytest.raises(InputError, match=r"new\.js was not made"):
        write_folder(tmp_path, {"index.html": b"new", "new.js": b"ours"})
    assert [(tmp_path / name).read_text() for name in ("index.html", "new.js")] == ["old", "mine"]


def test_missing_npm_is_named(tmp_path):
    done = site_command(tmp_path / "out", PATH=str(tmp_path))
    assert done.returncode == 2
    assert "`npm`" in done.stderr
    assert "Node.js" in done.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("option", "name", "cause"),
    [("--models", "theirs.onnx", "only a model folder"), ("--house-rules", "rules.toml", "no option")],
)
def test_bad_options_are_refused_before_anything_is_written(tmp_path, option, name, cause):
    (tmp_path / name).write_text("minfun = 3")
    done = site_command(tmp_path / "out", option, tmp_path / name)
    assert done.returncode == 2
    assert cause in done.stderr
    assert not (tmp_path / "out").exists()


def test_a_download_that_is_not_the_pinned_one_is_refused(npm):
    with pytest.raises(InputError, match="not the pinned one"):
        parts.files_of(replace(parts.XZ, sha256="0" * 64))


def test_a_damaged_cache_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert cached("key", lambda: b"first") == cached("key", lambda: b"unused") == b"first"
    entry = next(tmp_path.rglob("key"))
    entry.write_bytes(entry.read_bytes()[:-1])
    assert cached("key", lambda: b"again") == b"again"


def test_each_part_has_its_licence(site):
    text = (site / "licences.txt").read_text(encoding="utf-8")
    for part in (parts.PYODIDE, parts.NUMPY, parts.ONNXRUNTIME, parts.JPEG, parts.XZ):
        assert f"=\n{part}" in text
    for words in ("Mozilla Public License", "PYTHON SOFTWARE FOUNDATION", "NumPy Developers", "Microsoft"):
        assert words in text


def test_the_manifests_icons_are_what_it_says(site):
    for icon in json.loads((site / "manifest.webmanifest").read_bytes())["icons"]:
        with Image.open(site / icon["src"]) as image:
            assert "{}x{}".format(*image.size) == icon["sizes"]
