"""`ix-hooks report` on Django: the time to write the page, its size, and the time until it can be used."""

import statistics
import subprocess
import sys
import time

from bench import CHECKOUT, DJANGO

ROUNDS = 5


def run(bench):
    root, file = bench.repo(DJANGO), bench.work / "report.html"
    install = [CHECKOUT / ".venv/bin/uv", "pip", "install", "--quiet", "--python", bench.bin / "python"]
    subprocess.run([*install, "--constraint", CHECKOUT / "requirements-dev.lock", "plotly"], check=True)
    bench.run(["ix-hooks", "map"], root)
    ratio, seconds = bench.ratio(
        lambda _: bench.run(["ix-hooks", "report", "--output", file], root)[0], ROUNDS
    )
    bench.report("seconds to write it", seconds, most=10, note=f"{ratio:.0f} Python starts")
    bench.report("megabytes", file.stat().st_size / 1e6, most=15)
    # The checkout's own environment has the library that drives the browser.
    timing = [CHECKOUT / ".venv/bin/python", __file__, file]
    opening = subprocess.run(timing, check=True, capture_output=True, text=True).stdout
    bench.report("seconds until it is drawn and has answered a search", float(opening), most=2)


def _seconds_to_use(browser, file):
    """In a browser that is running already, but in a new profile, so that nothing is cached."""
    with browser.new_context() as context:
        page = context.new_page()
        started = time.perf_counter()
        page.goto(f"file://{file}")
        page.wait_for_selector(".diagram .box")
        page.get_by_role("searchbox").fill("bulk_create")
        page.keyboard.press("ArrowDown")
        page.wait_for_selector("td a")
        return time.perf_counter() - started


if __name__ == "__main__":
    sys.path.append(str(CHECKOUT))
    from tests.support.browser import chromium, find_chromium

    with chromium(find_chromium() or sys.exit("Chromium is not on PATH")) as launched:
        print(statistics.median(_seconds_to_use(launched, sys.argv[1]) for _ in range(ROUNDS)))
