"""The web page of `gputco report`: the figures and the text of its appendix."""
import unittest

from pages import CLUSTER, FROM_USAGE, NAMES, ODD_NAMES, PageReader, main_of, money, rows_of


class PageTest(PageReader):
    def sections(self, *words):
        html = self.html(*words)
        self.assertNotRegex(html, r"(?i)\b(nan|inf|n/a)\b")
        self.assertNotIn("This is left out", html)
        return [section.get("id") for section in main_of(html).find("div[@class='appendix']").iter("section")
                if section.get("id") != "warnings"]

    def test_every_example_has_the_figures_of_compare(self):
        for file in sorted(self.folder.glob("examples/*.yaml")):
            with self.subTest(file.name):
                self.assertIn("use", self.sections(file))
                page, result = main_of((self.folder / "page.html").read_text(encoding="utf-8")), self.compare(file)
                self.assertEqual(page.find(".//section[@id='verdict']/p").text, result["verdict"])
                options = [option for option in result["options"] if option["feasible"]]
                titles, *rows = rows_of(page, "ranking")
                self.assertEqual([row[0] for row in rows], [option["label"] or option["name"] for option in options])
                for row, option in zip(rows, options):
                    for cell, title in zip(row[1:], titles[1:titles.index("NPV") + 1]):
                        self.assertAlmostEqual(money(cell), option[title.lower()], delta=0.501)

    def test_the_curves_are_what_compare_gives_at_each_value(self):
        for file, path, label, value in [(CLUSTER, "utilization", "35%", "35%"),
                                         ("examples/hybrid.yaml", "scale", "150%", "1.5"),
                                         ("examples/weekly-fine-tune.yaml", "scale", "50%", "0.5")]:
            with self.subTest(file):
                head, *rows = rows_of(main_of(self.html(file)), "use")
                npv = {one["name"]: one["npv"] for one in self.compare(file, "--set", f"workload.{path}={value}", "--all")["options"]}
                for name, cell in zip(head[1:], next(row for row in rows if row[0] == label)[1:]):
                    if npv[name] is None:
                        self.assertEqual(cell, "-")
                    else:
                        self.assertAlmostEqual(money(cell), npv[name], delta=0.501)

    def test_sections_come_in_order_where_they_apply(self):
        start, end = ["verdict", "ranking"], ["assumptions", "exclusions", "sources"]
        self.assertEqual(self.sections(FROM_USAGE), [*start, "payback", "lines", "use", "tornado", "risk", "plan", *end])
        one = "workload: {gpu: H100, gpus: 64, utilization: 70%%}\noptions:\n  own: {system: hgx-h100%s}\n"
        self.assertEqual(self.sections(self.scenario(one % "")), [*start, "lines", "use", "risk", *end])
        self.assertEqual(self.sections(self.scenario(one % ", nodes: 1")), ["ranking", "plan", "sources"])
        self.assertNotIn("use", self.sections(CLUSTER, "--set", "workload.utilization=0%"))

    def test_names_stay_text(self):
        html = self.html(self.scenario(ODD_NAMES))
        for markup in ["<b>x</b>", "<img"]:
            self.assertNotIn(markup, html)
        self.assertEqual([html.count("<script"), html.count("</script")], [2, 2])
        self.assertCountEqual([row[0] for row in rows_of(main_of(html), "ranking")[1:]], NAMES)
        self.assertEqual(main_of(html).find(".//header/h1").text, "</title><img src=x>")

    def test_a_pdf_is_refused_with_the_way_to_print_one(self):
        self.assertIn("--print-to-pdf", self.gputco("report", CLUSTER, "-o", "paper.pdf", status=2).stderr)
        self.assertFalse((self.folder / "paper.pdf").exists())

    def test_the_same_inputs_give_the_same_bytes(self):
        self.assertEqual(self.html(FROM_USAGE), self.html(FROM_USAGE))


if __name__ == "__main__":
    unittest.main()
