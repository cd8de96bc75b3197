"""The size of the web page of `gputco report`, and how long Chromium takes to redraw it when a slider moves."""
import json
import os
import statistics
import subprocess
from pathlib import Path
from typing import NamedTuple

LOADS = 5
# Each move is timed from its event until the browser has laid the page out again.
MOVES = """<script>
const times = [];
for (const slider of document.querySelectorAll("input[type=range]")) {
  for (const steps of [slider.min, slider.max, 0]) {
    const start = performance.now();
    slider.value = steps;
    slider.dispatchEvent(new Event("input"));
    document.body.getBoundingClientRect();
    times.push(performance.now() - start);
  }
}
document.title = JSON.stringify(times);
</script>"""


class PageFigures(NamedTuple):
    kilobytes: float
    median_redraw_ms: float
    slowest_redraw_ms: float


def measure_page(page: Path) -> PageFigures:
    timed = page.with_name("timed.html")
    timed.write_text(page.read_text(encoding="utf-8").replace("</body>", MOVES + "</body>"), encoding="utf-8")
    chromium = ["chromium", "--headless", "--disable-gpu", "--disable-background-networking", "--disable-component-update",
                f"--user-data-dir={page.with_name('profile')}", *["--no-sandbox"] * (os.geteuid() == 0)]
    loads = []
    for _ in range(LOADS):
        shown = subprocess.run([*chromium, "--dump-dom", timed.resolve().as_uri()], capture_output=True, check=True, encoding="utf-8")
        loads.append(json.loads(shown.stdout.partition("<title>")[2].partition("</title>")[0]))
    times = [statistics.median(times_of_move) for times_of_move in zip(*loads)]
    return PageFigures(page.stat().st_size / 1000, statistics.median(times), max(times))
