import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from sikwu.api.site.build import build
from sikwu.scoring import house_rules

sys.path.append(str(Path(__file__).parent))

from site_phone import PHONE, chromium_arguments, save_video
from static_host import StaticHost


@pytest.fixture(scope="session")
def site(npm, tmp_path_factory):
    build(folder := tmp_path_factory.mktemp("site"))
    return folder


@pytest.fixture(scope="session")
def other_site(npm, tmp_path_factory):
    """Another release. It differs from `site` only in its house rules."""
    build(folder := tmp_path_factory.mktemp("other-site"), house_rules({"min_fan": 0, "limit": 8}))
    return folder


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    """Without this file the browser would list no camera."""
    save_video(path := tmp_path_factory.mktemp("camera") / "camera.y4m", [Image.new("RGB", (1280, 720))])
    return path


@pytest.fixture(scope="module")
def browser(chromium, video):
    with sync_playwright() as playwright:
        expect.set_options(timeout=90_000)  # Python starts slowly on a busy machine
        yield playwright.chromium.launch(executable_path=chromium, args=chromium_arguments(video))


@pytest.fixture(scope="module")
def new_phone(browser):
    """A phone's first visit. It fails the test on a script's error, or a request to another address."""

    @contextmanager
    def visiting(address, script="", **options):
        faults = []
        with browser.new_context(**PHONE | options) as context:
            context.set_default_timeout(90_000)
            context.add_init_script(f'if (location.protocol === "http:") {{ {script} }}')
            context.on("weberror", lambda error: faults.append(str(error.error)))
            context.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
            context.on(
                "request", lambda one: one.url.startswith((address, "blob:")) or faults.append(one.url)
            )
            page = context.new_page()
            page.goto(address)
            yield page
        assert not faults

    return visiting


@pytest.fixture
def visit(new_phone):
    with ExitStack() as phones:
        yield lambda address, **options: phones.enter_context(new_phone(address, **options))


@pytest.fixture
def host(site):
    yield (started := StaticHost(site).start())
    started.stop()


@pytest.fixture(scope="module")
def shared_phone(new_phone, site):
    """One running copy of the site, for the tests that change nothing in it."""
    started = StaticHost(site).start()
    with new_phone(started.address, permissions=["camera"]) as page:
        yield page
    started.stop()
