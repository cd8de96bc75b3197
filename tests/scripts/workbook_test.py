"""The workbook, recalculated by LibreOffice, against `gputco compare --set`."""
import json
import re
import resource
import unittest
import zipfile
from itertools import count, takewhile

import openpyxl

from support import ROOT, ProgramTest, tool

# A scenario, and the inputs to change in it. A fleet's chosen size does not follow its inputs, so it is set too.
CHANGES = {
    "examples/cluster-128-h100.yaml": {"workload.utilization": 0.45, "finance.discount_rate": 0.12, "options.own.electricity_per_kwh": 0.21,
                                       "options.aws-spot.price_per_node_hour": 9.5, "options.aws-spot.price_change_per_year": -0.2},
    "examples/bursty.yaml": {"workload.utilization": 0.9, "workload.gpus": 21, "options.spot.availability": 0.3},
    "examples/workstation.yaml": {"workload.hours_per_week": 3, "finance.discount_rate": 0},
    "examples/hybrid.yaml": {"workload.levels[1].gpus": 99, "options.base-and-burst.nodes": 9, "options.on-demand.price_per_node_hour": 30},
    "examples/edge-fleet.yaml": {"finance.discount_rate": 0.2},
    "examples/keep-expand-replace.yaml": {"finance.discount_rate": 0.03},
    "examples/regulated-eur.yaml": {"exchange_rate": 1.1, "workload.utilization": 0.3},
    "examples/weekly-fine-tune.yaml": {"options.runpod.price_per_node_hour": 9},
    "tests/cases/hybrid.yaml": {"workload.growth_per_year": 0.25, "workload.egress_gb_per_month": 90000, "options.reserved.nodes": 11,
                                "options.aws.price_per_node_hour": 40, "options.own.pue": 1.1},
    "tests/cases/growth.yaml": {"workload.growth_per_year": 0.8, "options.own.nodes": 14},
    "tests/cases/after-tax.yaml": {"finance.tax_rate": 0.3, "options.loan.loan.rate": 0, "workload.gpus": 40},
    "examples/renew-buy-or-wait.yaml": {"workload.gpus.2027-12": 150, "workload.bursts[0].gpus": 40, "options.renew.nodes": 13,
                                        "options.buy.purchases[1].nodes": 3, "options.buy.capital[0].price": 1e5,
                                        "committed.current.price_per_gpu_hour": 3, "options.on-demand.price_per_gpu_hour.2030-01": 5},
    "tests/cases/ladder-after-tax.yaml": {"options.ladder.price_per_gpu_hour.13": 2, "options.own.costs[0].change_per_year": 0.2},
    "tests/cases/sizing.yaml": {"workload.gpus": 300},
}
SHARED_FUNCTIONS = {"IF", "IFERROR", "MIN", "MAX", "SUM", "POWER", "EXP", "INT", "ROUND", "ROUNDUP", "RANK", "COUNT", "INDEX", "MATCH"}
HOSTILE = ["=1+1", "<b>x</b>", "Inputs", "a-b", "A_b", "it's [so] long/that: no sheet can be called so", "<r>é</r>"]


def named(book, path):
    ((sheet, address),) = book.defined_names[re.sub("[^A-Za-z0-9]", "_", path)].destinations
    return book[sheet][address.replace("$", "")]


def is_named(book, path):
    return re.sub("[^A-Za-z0-9]", "_", path) in book.defined_names


def cells(book):
    return [cell for sheet in book for row in sheet.iter_rows() for cell in row if cell.value is not None]


class Workbook(ProgramTest):
    def write(self, scenario, name="book.xlsx", *flags, **options):
        self.gputco("report", scenario, "-o", name, *flags, **options)
        return self.folder / name

    def assert_figures(self, book, scenario, *flags):
        result = json.loads(self.gputco("compare", scenario, "--format", "json", *flags).stdout)
        self.assertEqual(named(book, "cheapest").value, result["cheapest"] or "None")
        for option in result["options"]:
            prefix = f"options.{option['name']}."
            if not option["feasible"]:
                if is_named(book, prefix + "feasible"):
                    self.assertEqual(named(book, prefix + "feasible").value, 0)
                continue
            for key in ["total", "npv", "upfront", "cost_per_gpu_hour"]:
                self.assertAlmostEqual(named(book, prefix + key).value, option[key], delta=0.005, msg=prefix + key)
            years = takewhile(lambda path: is_named(book, path), (f"{prefix}year_{year}" for year in count()))
            self.assertAlmostEqual(sum(named(book, year).value for year in years), option["total"], delta=0.005, msg=prefix + "years")
            cheaper = sum(other["feasible"] and other["npv"] < option["npv"] for other in result["options"])
            self.assertEqual(named(book, prefix + "rank").value, cheaper + 1)
        self.assertEqual([cell.coordinate for cell in cells(book) if cell.data_type == "e"], [])

    def test_changed_inputs_give_what_compare_does(self):
        office = tool(self, "soffice")
        files = [f"{i}.xlsx" for i in range(len(CHANGES))]
        for file, (scenario, changes) in zip(files, CHANGES.items()):
            book = openpyxl.load_workbook(self.write(ROOT / scenario, file))
            for path, value in changes.items():
                named(book, path).value = value
            book.save(self.folder / file)  # Without cached values, so that they must be worked out.
        self.process([office, f"-env:UserInstallation=file://{self.folder}/office", "--headless",
                      "--convert-to", "xlsx", "--outdir", "new", *files])
        for file, (scenario, changes) in zip(files, CHANGES.items()):
            with self.subTest(scenario):
                flags = [word for path, value in changes.items() for word in ("--set", f"{path}={value}")]
                self.assert_figures(openpyxl.load_workbook(self.folder / "new" / file, data_only=True), ROOT / scenario, *flags)

    def test_cached_values_are_those_of_compare_and_formulas_are_plain(self):
        for scenario in CHANGES:
            with self.subTest(scenario):
                file = self.write(ROOT / scenario)
                self.assert_figures(openpyxl.load_workbook(file, data_only=True), ROOT / scenario)
                formulas = {cell.value for cell in cells(openpyxl.load_workbook(file)) if cell.data_type == "f"}
                self.assertLessEqual({name for formula in formulas for name in re.findall(r"([A-Z]+)\(", formula)}, SHARED_FUNCTIONS)
                self.assertLess(max(map(len, formulas)), 400)

    def test_the_horizon_is_marked_and_a_log_is_merged(self):
        book = openpyxl.load_workbook(self.write("examples/from-usage.yaml"), data_only=True)
        self.assertNotIn("horizon_months", book.defined_names)
        horizon = next(row for row in book["Inputs"].iter_rows(values_only=True) if row[5] == "horizon_months")
        self.assertEqual(horizon[0], "Horizon")
        self.assertEqual(horizon[3], "run gputco again")
        exact = json.loads(self.gputco("compare", "examples/from-usage.yaml", "--format", "json").stdout)["options"][0]
        self.assertAlmostEqual(named(book, f"options.{exact['name']}.npv").value / exact["npv"], 1, delta=0.01)
        self.assertTrue(any("joins near levels" in str(cell.value) for cell in cells(book)))

    def test_the_budget_has_calendar_years_and_the_sheets_have_labels(self):
        book = openpyxl.load_workbook(self.write("examples/renew-buy-or-wait.yaml"), data_only=True)
        self.assertEqual(book.sheetnames[:3], ["Summary", "Budget", "Inputs"])
        self.assertIn("Renew for three years", book.sheetnames)
        self.assertLessEqual({"2027", "2028", "2029"}, {cell.value for row in book["Budget"].iter_rows() for cell in row})

    def test_the_summary_says_where_the_paper_recommends_another_choice(self):
        for scenario, advice in [("renew-buy-or-wait.yaml", 1), ("cluster-128-h100.yaml", 0)]:
            book = openpyxl.load_workbook(self.write(f"examples/{scenario}"), data_only=True)
            self.assertEqual(sum("recommends another choice" in str(cell.value) for cell in cells(book)), advice)

    def test_names_stay_text(self):
        options = {name: {"type": "cloud", "price_per_gpu_hour": i + 1, "costs": [{"name": "=2+2", "once": 1}]}
                   for i, name in enumerate(HOSTILE)}
        scenario = json.dumps({"name": "=3+3", "workload": {"gpu": "H100", "gpus": 1, "utilization": 1}, "options": options})
        book = openpyxl.load_workbook(self.write("-", input=scenario))
        texts = [cell.value for cell in cells(book) if cell.data_type == "s"]
        self.assertLessEqual({*HOSTILE, "=2+2", "=3+3"}, set(texts))
        self.assertEqual(len(book.sheetnames), 3 + len(HOSTILE))
        self.assertFalse({"=1+1", "=2+2", "=3+3"} & {cell.value for cell in cells(book) if cell.data_type == "f"})

    def test_long_and_unusual_names_give_a_workbook(self):
        for title, name in [("plain", "x" * 100), ("plain", "\u4e2d" * 34), ("a\uffffb\x01", "own")]:
            with self.subTest(name):
                options = {name: {"system": "hgx-h100"}, "rent": {"offer": "coreweave/8x-h100-sxm"}}
                scenario = {"name": title, "workload": {"gpu": "H100", "gpus": 16, "utilization": 0.9}, "options": options}
                book = openpyxl.load_workbook(self.write("-", input=json.dumps(scenario)), data_only=True)
                self.assertEqual(named(book, "cheapest").value, name)

    def test_an_input_that_changes_a_jobs_size_cannot_be_typed_over(self):
        book = openpyxl.load_workbook(self.write("examples/weekly-fine-tune.yaml"))
        self.assertNotIn("workload_jobs_0__tokens", book.defined_names)
        self.assertIn("workload_scale", book.defined_names)

    def test_the_same_inputs_give_the_same_bytes_and_two_charts(self):
        first, second = (self.write("examples/hybrid.yaml", name, "--as-of", "2026-12-01") for name in ["a.xlsx", "b.xlsx"])
        self.assertEqual(first.read_bytes(), second.read_bytes())
        self.assertEqual(sum("charts/chart" in name for name in zipfile.ZipFile(first).namelist()), 2)

    def test_a_failed_write_leaves_the_earlier_file(self):
        for name, limit in [("book.xlsx", 4_000), ("book.xlsx", 120_000), ("page.html", 4_000)]:
            (self.folder / name).write_text("earlier")
            before = set(self.folder.iterdir())
            self.write("examples/hybrid.yaml", name, status=3,
                       preexec_fn=lambda size=limit: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)))
            self.assertEqual((self.folder / name).read_text(), "earlier")
            self.assertEqual(set(self.folder.iterdir()), before)


if __name__ == "__main__":
    unittest.main()
