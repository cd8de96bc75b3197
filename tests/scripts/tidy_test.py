"""--tidy, read by pandas."""
import io
import json
import unittest

import pandas

from support import ProgramTest

FIRST = ["scenario", "run_date", "prices_date"]


class Tidy(ProgramTest):
    def table(self, words):
        return pandas.read_csv(io.StringIO(self.gputco(*words.split(), "--format", "csv", "--tidy").stdout))

    def test_the_columns_never_depend_on_the_inputs(self):
        scenarios = ["examples/signed.yaml", "examples/after-tax-loan.yaml", "--gpus 8 --country de"]
        runs = [[f"{command} {scenario}" for scenario in scenarios]
                for command in ["compare", "compare --yearly", "breakeven", "plan", "risk --draws 100", "sensitivity"]]
        runs.append(["sweep --vary workload.gpus=8,16", "sweep --vary workload.utilization=50%,60% --vary horizon_months=1y,2y"])
        runs.append(["compare", "compare --monthly", "compare --details --all"])
        runs.append(["check examples/budget.yaml", "check examples/company/teams"])
        for alike in runs:
            with self.subTest(alike[0]):
                columns = [list(self.table(words)) for words in alike]
                self.assertEqual(columns, [columns[0]] * len(alike))
                self.assertEqual(columns[0][:3], FIRST)
                self.assertFalse([name for name in columns[0] if "." in name], "pandas marks a repeated name with a dot")

    def test_the_rows_add_up_to_each_total_npv_and_year(self):
        for scenario in ["examples/renew-buy-or-wait.yaml", "examples/after-tax-loan.yaml", "examples/edge-fleet.yaml"]:
            rows = self.table(f"compare {scenario}")
            for option in json.loads(self.gputco("compare", scenario, "--yearly", "--json").stdout)["options"]:
                own = rows[rows.option == option["name"]]
                self.assertEqual(set(own.feasible), {option["feasible"]})
                if option["feasible"]:
                    self.assertAlmostEqual(own.amount.sum(), option["total"], 2)
                    self.assertAlmostEqual(own.present_value.sum(), option["npv"], 2)
                    self.assertAlmostEqual(own[own.year == 1].amount.sum(), sum(option["cash_by_month"][1:13]), 2)

    def test_each_row_has_its_scenario_and_dates(self):
        rows = self.table("compare examples/budget.yaml --start 2027-11 --as-of 2026-12-01")
        self.assertEqual(set(rows.scenario), {"The research team's budget"})
        self.assertEqual(set(rows.run_date), {"2026-12-01"})
        self.assertEqual([set(rows[rows.month == month].date) for month in (0, 3)], [{"2027-10-01"}, {"2028-01-01"}])
        offers = json.loads(self.gputco("catalog", "list", "h100", "--provider", "coreweave", "--pricing", "on-demand", "--json").stdout)
        self.assertEqual(set(rows[rows.option == "rent"].prices_date), {offers["offers"][0]["as_of"]})
        self.assertEqual(list(self.table("check examples/company/teams").scenario), ["Language models", "Vision"])
        self.assertEqual(self.table("review examples/signed.yaml examples/signed-actuals.csv").date[0], "2026-01-01")

    def test_no_date_is_made_up(self):
        self.assertTrue(self.table("compare examples/budget.yaml").date.isna().all())
        self.assertTrue(self.table("compare examples/company/teams/vision.yaml").prices_date.isna().all())
        self.assertIn("--start", self.gputco("compare", "examples/budget.yaml", "--tidy").stderr)
        self.gputco("compare", "--tidy", "--json", status=2)


if __name__ == "__main__":
    unittest.main()
