"""What the tests of the web page share."""
import json
import re
from xml.etree import ElementTree

from support import ProgramTest

AS_OF = ("--as-of", "2026-12-01")
CLUSTER = "examples/cluster-128-h100.yaml"
FROM_USAGE = "examples/from-usage.yaml"
RENEWAL = "examples/renew-buy-or-wait.yaml"
NAMES = ["<b>x</b>", "=1+1", "</script><script>'"]
ODD_NAMES = json.dumps({
    "name": "</title><img src=x>",
    "summary": "<!--<img src=x>",
    "workload": {"gpu": "H100", "gpus": 16, "utilization": "70%"},
    "options": dict(zip(NAMES, [{"system": "hgx-h100"}, {"offer": "aws/p5.48xlarge"}, {"offer": "coreweave/8x-h100-sxm"}])),
})


def main_of(html):
    return ElementTree.fromstring(re.search(r"<main>.*</main>", html, re.S).group())


def rows_of(page, section):
    return [[cell.text for cell in row] for row in page.find(f".//section[@id='{section}']//table").iter("tr")]


def text_of(page, section):
    return " ".join(page.find(f".//section[@id='{section}']").itertext())


def money(text):
    return 0 if text == "-" else float(re.sub(r"[^-\d.]", "", text))


class PageReader(ProgramTest):
    def html(self, *words):
        self.gputco("report", *words, *AS_OF, "-o", "page.html")
        return (self.folder / "page.html").read_text(encoding="utf-8")

    def scenario(self, text):
        (self.folder / "own.yaml").write_text(text)
        return "own.yaml"

    def compare(self, *words):
        return json.loads(self.gputco("compare", *words, *AS_OF, "--format", "json").stdout)
