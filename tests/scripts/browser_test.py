"""The web page of `gputco report` in Chromium: its sliders, its fit on a phone, and its first printed page."""
import html
import json
import os
import re
import shlex
import threading
import unittest
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from pages import AS_OF, CLUSTER, FROM_USAGE, NAMES, ODD_NAMES, RENEWAL, PageReader
from support import ROOT, tool

# Holds each page in a frame as wide as a phone, and gives what `look` finds in each.
FRAMES = """<!doctype html><link rel="icon" href="data:,"><pre></pre>%s<script>
onload = () => {
  document.querySelector("pre").textContent = JSON.stringify([...document.querySelectorAll("iframe")].map(%s));
  console.log("looked");
};
</script>"""

# Measures a page with its tables folded and unfolded.
FIT = """frame => {
  const page = frame.contentDocument, root = page.documentElement, folded = root.scrollWidth - root.clientWidth;
  page.querySelectorAll("details").forEach(details => details.open = true);
  return {overflow: [folded, root.scrollWidth - root.clientWidth], shows_sliders: page.getElementById("live").offsetHeight > 0,
          shows_note: page.getElementById("needs-script").offsetHeight > 0, text: page.getElementById("recommendation").innerText,
          requests: frame.contentWindow.performance.getEntriesByType("resource").length};
}"""

# Moves each slider to both of its ends, then all of them at once, and then back.
SLIDE = """frame => {
  const page = frame.contentDocument, sliders = [...page.querySelectorAll("input[type=range]")];
  const move = (slider, steps) => {
    slider.value = Math.round(steps);
    slider.dispatchEvent(new Event("input"));
  };
  const seen = () => ({
    rows: [...page.querySelectorAll("#live-ranking tbody tr")].map(row => ({...row.dataset, title: row.firstChild.firstChild.textContent})),
    verdict: page.getElementById("live-verdict").textContent, chart: page.getElementById("live-chart").innerHTML,
    flags: page.getElementById("flags").textContent, plan_flags: page.getElementById("plan-flags")?.textContent});
  const positions = [seen()];
  for (const slider of sliders) {
    for (const end of [slider.min, slider.max]) {
      move(slider, end);
      positions.push(seen());
    }
    move(slider, 0);
  }
  sliders.forEach((slider, place) => move(slider, (place % 2 ? slider.min : slider.max) / 3));
  positions.push(seen());
  page.getElementById("reset").click();
  return {positions, after_reset: seen(), are_labelled: sliders.every(slider => slider.labels[0].textContent && slider.tabIndex === 0)};
}"""


def words_of(flags):
    return [] if flags == "(none)" else shlex.split(flags)


class BrowserTest(PageReader):
    def chromium(self, *words):
        as_root = hasattr(os, "geteuid") and os.geteuid() == 0
        return self.process([tool(self, "chromium"), "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
                             "--disable-background-networking", "--disable-component-update", "--enable-logging=stderr",
                             f"--user-data-dir={self.folder / 'profile'}", *["--no-sandbox"] * as_root, *words])

    def serve(self, pages, asked):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                asked.append(self.path)
                self.send_response(200 if self.path in pages else 404)
                self.send_header("Content-Type", "text/html; charset=utf-8")
                self.end_headers()
                self.wfile.write(pages.get(self.path, "").encode())

            def log_message(self, *_):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}/"

    def look(self, reports, script, frame_attributes=""):
        """Gives what the script finds in each report, and the console's messages. No report may ask for anything."""
        pages = {f"/{place}": self.html(*words) for place, words in enumerate(reports)}
        frames = "".join(f'<iframe width="375" height="700" src="{path}" {frame_attributes}></iframe>' for path in pages)
        pages["/"] = FRAMES % (frames, script)
        asked = []
        result = self.chromium("--dump-dom", self.serve(pages, asked))
        self.assertCountEqual(asked, pages)
        return (json.loads(html.unescape(re.search(r"<pre>(.*)</pre>", result.stdout).group(1))),
                re.findall(r':CONSOLE[^\]]*\] "(.*)", source', result.stderr))

    def assert_row(self, row, option):
        self.assertEqual("npv" in row, option["feasible"], row)
        for key in ["npv", "total"] if option["feasible"] else []:
            self.assertAlmostEqual(float(row[key]), option[key], delta=0.0051, msg=row)

    def assert_position(self, words, position):
        options = {one["name"]: one for one in self.compare(*words, "--all", *words_of(position["flags"]))["options"]}
        for row in position["rows"]:
            if row["name"]:
                self.assert_row(row, options[row["name"]])
            else:
                self.assert_row(row, self.compare("plan.yaml", *words_of(position["plan_flags"]))["options"][0])
        npvs = [float(row["npv"]) for row in position["rows"] if "npv" in row]
        self.assertEqual(npvs, sorted(npvs))
        self.assertIn(position["rows"][0]["title"].lower() if npvs else "no option", position["verdict"].lower())

    def test_each_slider_gives_what_compare_does_to_the_cent(self):
        reports = [["examples/bursty.yaml"], [CLUSTER], [RENEWAL], [FROM_USAGE], ["examples/edge-fleet.yaml"],
                   [ROOT / "tests/cases/ladder-after-tax.yaml"], ["--gpu", "5090", "--hours-per-day", "4"],
                   ["examples/hybrid.yaml", "--set", "plan.max_capital=1M", "--set", "options.contract-and-burst=null"],
                   [self.scenario(ODD_NAMES)]]
        pages, console = self.look(reports, SLIDE)
        self.assertEqual(console, ["looked"])  # The frame's own message shows that the console is heard.
        for words, page in zip(reports, pages):
            first, *moved = page["positions"]
            self.assertGreater(len(moved), 6, words)
            self.assertTrue(page["are_labelled"])
            self.assertEqual(page["after_reset"], first)
            self.assertNotEqual(moved[-1]["chart"], first["chart"])
            if "plan_flags" in first:
                self.gputco("plan", *words, *AS_OF, "--write", "plan.yaml")
            for position in page["positions"]:
                with self.subTest(words=words, flags=position["flags"]):
                    self.assert_position(words, position)
        self.assertIn("plan_flags", pages[2]["positions"][0])
        self.assertCountEqual([row["title"] for row in pages[-1]["positions"][0]["rows"]], NAMES)

    def test_it_fits_a_phone_and_reads_with_scripts_on_or_off(self):
        reports = [[CLUSTER], [FROM_USAGE], [RENEWAL], [self.scenario(ODD_NAMES)], ["--gpu", "h100", "--gpus", 64]]
        for runs_scripts, attributes in [(True, ""), (False, 'sandbox="allow-same-origin"')]:
            for page in self.look(reports, FIT, attributes)[0]:
                self.assertIn("This asks for", page.pop("text"))
                self.assertEqual(page, {"overflow": [0, 0], "shows_sliders": runs_scripts, "shows_note": not runs_scripts, "requests": 0})

    def test_the_paper_is_the_first_printed_page(self):
        pdftotext = tool(self, "pdftotext")
        for words in [[RENEWAL], ["--gpus", 64, "--utilization", "70%", "--horizon", "10y"]]:
            with self.subTest(words):
                self.html(*words)
                self.chromium("--no-pdf-header-footer", "--print-to-pdf=page.pdf", (self.folder / "page.html").as_uri())
                first, second, *_ = self.process([pdftotext, "page.pdf", "-"]).stdout.split("\f")
                for text in ["This asks for", "What is to be approved", "The budget by year", "The alternatives", "Each input moves alone"]:
                    self.assertIn(text, first)
                self.assertRegex(second, r"^\s*Appendix")


if __name__ == "__main__":
    unittest.main()
