"""Examples and real outputs against `gputco schema`, by an independent validator."""
import json
import unittest

import yaml

from support import ROOT, ProgramTest

SCENARIOS = [*sorted(ROOT.glob("examples/*.yaml")), *sorted(ROOT.glob("examples/company/teams/*.yaml")),
             *sorted(ROOT.glob("tests/cases/*.yaml")), ROOT / "data/starter.yaml"]
RUNS = [
    "compare --all --monthly --gpus 64 --gpus-per-job 64",
    "compare examples/after-tax-loan.yaml --yearly",
    "compare examples/edge-fleet.yaml --yearly",
    "breakeven examples/bursty.yaml",
    "breakeven examples/bursty.yaml --between own spot --solve options.spot.availability",
    "explain examples/hybrid.yaml base-and-burst",
    "explain examples/hybrid.yaml base-and-burst.power",
    "explain examples/hybrid.yaml base-and-burst.npv",
    "explain examples/edge-fleet.yaml coral",
    "fit --model llama-3.1-8b --method lora",
    "fit --params 70B --method inference --budget 2500",
    "estimate --params 7B --tokens 1T --gpu h100 --gpus 64",
    "estimate --params 70B --tokens 10T --deadline 1h",
    "usage examples/usage-sacct.txt --explain",
    "plan examples/from-usage.yaml",
    "plan examples/university.yaml --spend 900k",
    "compare examples/university.yaml --max-wait 8h",
    "queue examples/university.yaml --option cluster --burst-after 4h --gpus-installed 64",
    "recharge examples/university.yaml --option cluster",
    "usage examples/usage-sacct.txt",
    "sensitivity examples/uncertain.yaml",
    "sensitivity examples/hybrid.yaml --top 100",
    "sweep --gpus 8 --vary workload.utilization=10%:100%:30%",
    "sweep examples/hybrid.yaml --vary workload.levels[0].share=10%,100% --vary horizon_months=1y,3y",
    "risk examples/hybrid.yaml --draws 500",
    "risk examples/uncertain.yaml --draws 500",
    "risk examples/signed.yaml --history",
    "review examples/signed.yaml examples/signed-actuals.csv",
    "catalog history",
    "score examples/vetting/trial.yaml",
    "quote examples/vetting/quote.yaml",
    "catalog list",
    "catalog list gpus",
    "catalog show hgx-h100",
    "catalog import examples/quotes.csv",
    "catalog lint",
    "check examples/budget.yaml",
    "check examples/company --max-company-total 2M",
    "diff examples/budget.yaml examples/bursty.yaml",
]


class Schemas(ProgramTest):
    def test_scenarios_are_valid(self):
        validator = self.validator("scenario")
        for path in [*SCENARIOS, ROOT / "examples/company/company.yaml"]:
            with self.subTest(path.name):
                validator.validate(yaml.safe_load(path.read_text()))

    def test_the_schema_refuses_what_the_program_does(self):
        validator = self.validator("scenario")
        good = "workload: {gpu: H100, gpus: 8, utilization: 70%}\noptions: {a: {type: cloud, price_per_gpu_hour: $2}}"
        self.assertTrue(validator.is_valid(yaml.safe_load(good)))
        for old, new in [("70%", "70"), ("70%", "140%"), ("$2", "-2"), ("$2", "cheap"), ("gpus:", "gups:"), ("cloud", "clod")]:
            with self.subTest(new):
                self.assertFalse(validator.is_valid(yaml.safe_load(good.replace(old, new))))
                self.gputco("compare", "-", input=good.replace(old, new), status=2)

    def test_every_kind_of_result_is_valid(self):
        seen = {"update", "output"}  # The tests of `catalog update` and of the library validate these.
        for words in [*(["compare", path] for path in SCENARIOS), *(run.split() for run in RUNS)]:
            with self.subTest(words):
                result = json.loads(self.gputco(*words, "--format", "json").stdout)
                name = result["schema"].removeprefix("gputco.").removesuffix("/1")
                self.validator(name).validate(result)
                seen.add(name)
        self.assertEqual(seen, set(yaml.safe_load((ROOT / "data/results.yaml").read_text())))


if __name__ == "__main__":
    unittest.main()
