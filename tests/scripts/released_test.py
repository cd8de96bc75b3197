"""Files of every released format still open, whole. Nothing in tests/released is ever edited."""
import json
import unittest

from support import ROOT, ProgramTest

FIRST = ROOT / "tests/released/1"


class Released(ProgramTest):
    def result(self, *words):
        return json.loads(self.gputco(*words, "--format", "json", cwd=FIRST).stdout)

    def test_scenarios(self):
        self.assertEqual(len(self.result("risk", "uncertain.yaml", "--draws", 10)["ranges"]), 4)
        self.assertEqual(len(self.result("compare", "weekly-fine-tune.yaml")["options"][0]["cost_per_run"]), 2)

    def test_a_pinned_scenario_costs_what_it_did(self):
        rent = self.result("compare", "pinned.yaml")["options"][0]
        self.assertAlmostEqual(rent["total"], 16 * 0.6 * 8760 * 6.155 + 20_000 * 0.06 * 12, places=2)

    def test_pinned_options_from_the_catalog_cost_what_they_did(self):
        """drawn-npvs.json holds what the release gave for each option, and null where it ruled one out."""
        now = {option["name"]: option["npv"] for option in self.result("compare", "drawn.yaml", "--all")["options"]}
        then = json.loads((FIRST / "drawn-npvs.json").read_text())
        self.assertEqual(now.keys(), then.keys())
        for name, npv in then.items():
            self.assertAlmostEqual(now[name], npv, places=2, msg=name)

    def test_pinned_jobs_cost_what_they_did(self):
        """job-npvs.json holds the same for jobs, which the speed model times."""
        for name, then in json.loads((FIRST / "job-npvs.json").read_text()).items():
            now = {option["name"]: option["npv"] for option in self.result("compare", name, "--all")["options"]}
            self.assertEqual({key: now[key] and round(now[key], 2) for key in now}, then)

    def test_a_pinned_scenario_keeps_its_range_of_rents(self):
        ranges = {one["name"]: one for one in self.result("risk", "pinned.yaml", "--draws", 10)["ranges"]}
        self.assertEqual([round(ranges["rent_change"][end], 2) for end in ("low", "high")], [-0.38, 0.25])

    def test_a_saved_result_opens_with_its_inputs(self):
        changes = self.result("diff", "result.json", "scenario.yaml")
        self.assertNotIn("no_inputs", [warning["code"] for warning in changes["warnings"]])
        self.assertEqual([round(option["change"], 2) for option in changes["options"]], [0] * 4)

    def test_a_catalog(self):
        offers = self.result("catalog", "list", "--no-builtin", "--catalog", "catalog.csv")["offers"]
        self.assertEqual(sorted(offer["price_per_gpu_hour"] for offer in offers), [2.35, 2.9, 3.1])

    def test_a_trial_sheet_and_a_quote(self):
        self.assertEqual(self.result("score", "trial.yaml")["providers"][0]["name"], "infiniband")
        self.assertAlmostEqual(self.result("quote", "quote.yaml")["total_commitment"], 64 * 1.2 * 8760 + 5000, places=2)


if __name__ == "__main__":
    unittest.main()
