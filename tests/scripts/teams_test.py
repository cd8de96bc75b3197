"""`check` over a folder of teams, with baselines from a real git repository."""
import json
import unittest

from support import GitTest

COMPANY = """horizon_months: 12
workload: {gpu: H100, utilization: 100%}
options: {rent: {type: cloud, price_per_gpu_hour: 2}}
budget: {max_total: 1M}
"""
A_GPU = 2 * 8760


def team(gpus, more=""):
    return f"extends: ../company.yaml\nworkload: {{gpus: {gpus}}}\n{more}"


class Teams(GitTest):
    def setUp(self):
        super().setUp()
        self.commit({"company.yaml": COMPANY, "teams/a.yaml": team(1), "teams/b.yaml": team(2), "teams/c.yaml": team(4)})
        self.git("tag base")

    def check(self, *flags, status=0, operand="teams", ref="base", **options):
        result = json.loads(self.gputco("check", operand, "--baseline-ref", ref, "--json", *flags, status=status, **options).stdout)
        self.validator("check").validate(result)
        self.rows = {row["file"].split("/")[-1]: row for row in result["scenarios"]}
        self.codes = [warning["code"] for warning in result["warnings"]]
        return result

    def column(self, key):
        return {name: row[key] for name, row in self.rows.items()}

    def test_new_renamed_changed_and_deleted_scenarios_add_up(self):
        self.commit({"teams/c.yaml": team(4, "name: Speech\n# Its own notes.\n# They are long enough to tell it from the others.\n")})
        self.git("tag -f base")
        self.git("mv teams/c.yaml teams/speech.yaml")
        new = "horizon_months: 12\nworkload:\n  gpu: H100\n  gpus: 8\n  utilization: 100%\nbudget:\n  max_total: 1M\n"
        self.commit({"teams/a.yaml": team(3), "teams/b.yaml": None,
                     "teams/deep/d.yaml": new + "options:\n  x:\n    type: cloud\n    price_per_gpu_hour: 2\n"})
        result = self.check()
        self.assertEqual(self.column("status"), {"a.yaml": "changed", "speech.yaml": "renamed", "d.yaml": "new", "b.yaml": "deleted"})
        self.assertEqual(self.column("change"), {"a.yaml": 2 * A_GPU, "speech.yaml": 0, "d.yaml": 8 * A_GPU, "b.yaml": -2 * A_GPU})
        self.assertEqual(result["company"], {"total": 15 * A_GPU, "change": 8 * A_GPU, "horizon_months": 12, "limit": None})
        self.check("--max-increase", "10%", status=1)
        self.assertEqual(self.column("passed"), {"a.yaml": False, "speech.yaml": True, "d.yaml": True, "b.yaml": True})
        text = self.gputco("check", "teams", "--baseline-ref", "base").stdout
        self.assertRegex(text, r"Company +\$262,800 +- +\+\$140,160")
        self.assertLessEqual(max(map(len, text.splitlines())), 80)

    def test_the_company_limit_holds_at_the_sum_and_fails_below_it(self):
        self.check("--max-company-total", 7 * A_GPU)
        result = self.check("--max-company-total", 7 * A_GPU - 1, status=1)
        self.assertEqual([check["name"] for check in result["checks"] if not check["passed"]], ["max_company_total"])
        self.check("--max-company-total", 1, "--warn", "max-company-total")
        self.gputco("check", "teams", "teams/a.yaml", "./teams/", "--max-company-total", 7 * A_GPU)

    def test_a_renaming_hides_no_increase(self):
        self.commit({"teams/c.yaml": team(4, "name: Speech\n")})
        self.git("tag -f base")
        self.write({"teams/c.yaml": None, "teams/audio.yaml": "# All new.\n" * 40 + team(40, "name: Speech\n")})
        self.check("--max-increase", "10%", status=1)
        self.assertEqual(self.rows["audio.yaml"]["old_file"], "teams/c.yaml")

    def test_the_baseline_has_that_commits_shared_files_catalogs_and_logs(self):
        log = "time,gpus\n2026-01-01 00:00,{0}\n2026-01-01 01:00,{0}\n2026-01-01 02:00,{0}\n"
        prices = "provider,gpu,price_per_gpu_hour\nme,H100,{}\n"
        self.commit({"teams/b.yaml": "extends: ../company.yaml\nworkload: {usage: log.csv}\n", "teams/log.csv": log.format(2),
                     "teams/c.yaml": team(4, "catalogs: [p.csv]\noptions: {deal: {offer: me/h100-sxm}}\nbudget: {option: deal}\n"),
                     "teams/p.csv": prices.format(2)})
        self.git("tag -f base")
        self.write({"company.yaml": COMPANY.replace("hour: 2", "hour: 3"), "teams/log.csv": log.format(4), "teams/p.csv": prices.format(4)})
        for operand, folder in [("teams", "."), (".", "teams"), (self.folder / "teams", "/")]:
            self.check(operand=operand, cwd=self.folder / folder)
            self.assertEqual(self.column("old_total"), {"a.yaml": A_GPU, "b.yaml": 2 * A_GPU, "c.yaml": 4 * A_GPU})
            self.assertEqual(self.column("total"), {"a.yaml": 1.5 * A_GPU, "b.yaml": 6 * A_GPU, "c.yaml": 8 * A_GPU})

    def test_the_baseline_has_that_commits_lock(self):
        self.write({"teams/a.yaml": team(8, "options: {cw: {offer: coreweave/8x-h100-sxm}}\nbudget: {option: cw}\n")})
        self.shell(r"gputco lock teams/a.yaml; sed -i -E 's/^(coreweave,8x-h100-sxm,[^,]*,H100-SXM,8,on-demand,,),[^,]*,[^,]*/\1,32,4/' "
                   "teams/a.lock")
        self.commit({})
        self.git("tag -f base")
        self.commit({"teams/a.lock": None})
        self.check()
        self.assertEqual(self.rows["a.yaml"]["old_total"], 32 * 8760)
        self.assertNotEqual(self.rows["a.yaml"]["change"], 0)
        self.assertIn("lock_lost", self.codes)

    def test_a_limit_that_is_loosened_is_listed_and_fails_a_strict_gate(self):
        self.check("--strict", "--max-increase", "0%")
        self.write({"company.yaml": COMPANY.replace("1M", "10M")})
        self.check()
        self.assertEqual(self.rows["a.yaml"]["limits"], [{"name": "max_total", "old": 1e6, "new": 1e7, "is_looser": True}])
        self.assertEqual(self.codes, ["limit_loosened"])
        self.check("--strict", status=1)
        self.check("--strict", "--allow", "limit_loosened")

    def test_a_renamed_option_is_new_and_still_held_to_its_increase(self):
        self.write({"company.yaml": COMPANY.replace("rent:", "hire:")})
        self.check("--max-increase", "0%", "--option", "hire")
        self.assertEqual(self.rows["a.yaml"]["old_option"], "rent")
        self.write({"teams/a.yaml": team(2)})
        self.check("--max-increase", "10%", status=1)

    def test_unlike_horizons_and_currencies_are_never_held_against_a_limit(self):
        self.write({"teams/a.yaml": team(2, "horizon_months: 6\n")})
        self.assertIsNone(self.check()["company"]["change"])
        self.assertEqual(self.codes, ["unlike_horizons"])
        for limit in ["--max-increase=10%", "--max-company-total=9M"]:
            self.gputco("check", "teams", "--baseline-ref", "base", limit, status=2)
        self.check("--max-company-total=9M", "--allow", "unlike_horizons")
        self.write({"teams/a.yaml": COMPANY.replace("H100,", "H100, gpus: 1,") + "currency: EUR\n"})
        self.assertIsNone(self.check()["company"]["total"])
        self.gputco("check", "teams", "--max-company-total=9M", "--allow", "unlike_currencies", status=2)

    def test_only_scenarios_are_checked_and_the_rest_are_named(self):
        saved = self.gputco("compare", "teams/a.yaml", "--json").stdout
        self.write({"teams/old.json": saved, "teams/chart.yaml": "{{ template }}: [\n", "teams/.hidden/x.yaml": team(99),
                    "teams/approved.yaml": team(2), "teams/b.yaml": team(2, "budget: {baseline: approved.yaml, max_increase: 5%}\n"),
                    "teams/shared.yaml": "extends: ../company.yaml\n", "teams/a.yaml": "extends: shared.yaml\nworkload: {gpus: 1}\n",
                    "teams/e.yaml": "extends: c.yaml\n"})
        result = self.check()
        self.assertEqual(sorted(self.rows), ["a.yaml", "b.yaml", "c.yaml", "e.yaml"])
        self.assertEqual({one["file"][6:]: one["reason"] for one in result["passed_over"]},
                         {"approved.yaml": "baseline", "chart.yaml": "no scenario", "old.json": "no scenario",
                          "shared.yaml": "shared settings"})
        for broken in ["extends: ../company.yaml\nworklaod: {gpus: 9}\n", "workload: {gpus: 9\n"]:
            self.write({"teams/f.yaml": broken})
            self.assertIn("teams/f.yaml:", self.gputco("check", "teams", status=2).stderr)

    def test_a_baseline_that_cannot_be_priced_passes_no_increase(self):
        self.commit({"teams/a.yaml": team("many")})
        self.write({"teams/a.yaml": team(1)})
        self.check(ref="HEAD")
        self.assertEqual(self.codes, ["baseline_unreadable"])
        self.check("--max-increase", "10%", ref="HEAD", status=1)
        self.check("--max-increase", "10%", "--strict", "--allow", "max_increase,baseline_unreadable", ref="HEAD")

    def test_a_fleet_that_every_team_takes_over_warns(self):
        signed = "committed: {signed: {type: cloud, pricing: reserved, nodes: 1, price_per_gpu_hour: 2, term_months: 12}}\n"
        self.write({"company.yaml": COMPANY + signed})
        self.check()
        self.assertIn("counted_twice", self.codes)

    def test_credits_or_years_that_do_not_add_up_are_not_held_against_a_limit(self):
        for files, code in [({"company.yaml": COMPANY.replace("hour: 2", "hour: 2, credits: 10k")}, "counted_twice"),
                            ({"company.yaml": COMPANY + "start: 2027-01\n", "teams/a.yaml": team(1, "start: 2026-01\n")},
                             "unlike_horizons")]:
            self.write(files)
            self.gputco("check", "teams", "--max-company-total", "9M", status=2)
            self.check("--max-company-total", "9M", "--allow", code)
            self.assertEqual(self.codes, [code])

    def test_a_team_cannot_soften_the_jobs_limits(self):
        for budget in ["{warn: all}", "{baseline: a.yaml, max_increase: 10%}"]:
            self.write({"teams/a.yaml": team(2, f"budget: {budget}\n")})
            self.check("--max-increase", "10%", status=1)
            self.check("--strict", status=1)
        self.write({"teams/a.yaml": team(1, "budget: {max_total: 9M, allow: limit_loosened}\n")})
        self.gputco("check", "teams", "--baseline-ref", "base", "--strict", status=2)

    def test_a_scenario_cannot_slip_out_of_the_gate(self):
        self.write({"teams/d.yaml": team(4, "name: Other\nbudget: {baseline: c.yaml, max_increase: 10%}\n")})
        self.assertEqual(self.check()["company"]["total"], 11 * A_GPU)
        self.write({"teams/d.yaml": None, "teams/c.yaml": ""})
        self.check()
        self.assertEqual(self.codes, ["no_longer_checked"])
        self.write({"teams/c.yaml": None, "teams/d.yaml": team(8, "name: Other\n")})
        self.check("--max-increase", "10%")
        self.assertEqual(self.codes, ["possible_renaming"])

    def test_what_git_cannot_give_is_an_error(self):
        self.assertIn("git fetch", self.gputco("check", "teams", "--baseline-ref", "origin/main", status=2).stderr)
        self.gputco("check", "teams", "--baseline-ref=-p", status=2)
        without_git = self.gputco("check", "teams", "--baseline-ref", "base", status=2, env=self.env | {"PATH": "/absent"})
        self.assertIn("install git", without_git.stderr)
        (self.folder / "empty").mkdir()
        self.assertIn("no scenario", self.gputco("check", "empty", "--max-company-total", "1M", status=2).stderr)


if __name__ == "__main__":
    unittest.main()
