"""Headless Chromium, which notes every request and every complaint of the pages that it opens."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

LAPTOP = {"width": 1280, "height": 720}


def find_chromium():
    found = map(shutil.which, ("chromium", "google-chrome", "chromium-browser"))
    return os.environ.get("IX_TEST_CHROMIUM") or next(filter(None, found), None)


@contextmanager
def chromium(program):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@contextmanager
def opened(browser, file, place="", **options):
    """Open a file. On leaving, it must have logged no error, shown no dialog and asked for nothing else."""
    faults = []

    def note_request(request):
        if request.url.partition("#")[0] != file.as_uri():
            faults.append(request.url)

    def note_message(message):
        if message.type in ("error", "warning"):
            faults.append(message.text)

    with browser.new_context(viewport=LAPTOP, offline=True, **options) as context:
        context.set_default_timeout(120_000)  # the library alone takes many seconds on a busy machine
        page = context.new_page()
        page.on("request", note_request)
        page.on("console", note_message)
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.goto(f"{file.as_uri()}#{place}")
        yield page
    assert faults == []
