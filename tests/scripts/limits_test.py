"""Past a limit the refusal is clear and needs little memory; extreme values within them give finite results."""
import json
import os
import re
import resource
import signal
import subprocess
import unittest

from support import GPUTCO, ProgramTest

WORKLOAD = {"gpu": "H100", "gpus": 16, "utilization": 0.7}
RENT = {"type": "cloud", "price_per_gpu_hour": 2.5}
OWN = {"type": "onprem", "gpus_per_node": 8, "price_per_node": 250000}
NOT_FINITE = re.compile(r"(?<![a-z_])(nan|inf|infinity)(?![a-z_])|\$n/a", re.I)


def cap_memory():
    """The address sanitizer reserves terabytes."""
    if "ASAN_OPTIONS" not in os.environ:
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


def rentals(count):
    return {f"rent{i}": RENT | {"price_per_gpu_hour": 2 + i / 1000} for i in range(count)}


def fleets(count):
    return {f"own{i}": OWN | {"overflow": "rent", "maintenance_per_year": 0.1, "value_loss_per_year": 0.2}
            for i in range(count)} | {"rent": RENT}


def levels(count):
    return {"gpu": "H100", "levels": [{"gpus": i + 1, "share": 0.0009} for i in range(count)]}


def chain(links):
    return {f"own{i}": OWN | {"nodes": 1, "overflow": f"own{i + 1}"} for i in range(links)} | {f"own{links}": RENT}


def scenario(**keys):
    return json.dumps({"workload": WORKLOAD, "options": {"own": OWN, "rent": RENT}} | keys)


class Limits(ProgramTest):
    def capped(self, command, text, status=0):
        (self.folder / "input").write_text(text)
        return self.gputco(*command.split(), "input", status=status, preexec_fn=cap_memory)

    def test_past_each_limit_the_refusal_names_it(self):
        growing = levels(1000) | {"growth_per_year": 0.1}
        jobs = {"jobs": [{"params": "1B", "tokens": "1B", "runs_per_month": 1}] * 201}
        from_catalog = {f"own{i}": {"system": "hgx-h100"} for i in range(1000)}
        ranges = {f"options.rent{i}.price_per_gpu_hour": {"min": 1, "max": 4} for i in range(101)}
        for command, text, cause in [
            ("compare", "#" * (2 << 20) + "\nname: x", "limit of 2 MB"),
            ("compare", '{"name": "' + "x" * (64 << 20) + '"}', "limit of 64 MB"),
            ("compare", "name: " + "[" * 100_000 + "]" * 100_000, "limit of 32|not valid YAML"),
            ("compare", '{"name": ' + "[" * 100_000, "limit of 32"),
            ("compare", scenario(name="x" * 1001), "limit of 1000 characters"),
            ("usage", "time,gpus\n" + "1" * (2 << 20), "limit of 1 MB"),
            ("usage", "JobID|Start|End|AllocTRES\n" + "1" * (2 << 20), "limit of 1 MB"),
            ("compare", scenario(options=rentals(1001)), "more options than the limit of 1000"),
            ("compare", scenario(workload=levels(1001)), "more items than the limit of 1000"),
            ("compare", scenario(workload=jobs), "more jobs than the limit of 200"),
            ("compare", scenario(options=chain(17)), "longer than the limit of 16"),
            ("compare", scenario(horizon_months=241), "to 240"),
            ("compare", scenario(horizon_months=240, workload=growing, options=fleets(900)), "limit of 50,000,000,000"),
            ("compare --monthly", scenario(horizon_months=240, options=from_catalog), "limit of 1,000,000"),
            ("compare", scenario(workload=WORKLOAD | {"utilization": 1e-300}), "too small to compute with"),
            ("risk", scenario(options=rentals(101), uncertainty=ranges), "more ranges than the limit of 100"),
            ("risk --draws 10000001", scenario(), "10,000,000"),
            ("risk --draws 10M", scenario(options=rentals(5)), "lower --draws to 8000000"),
            ("risk --draws 10M --range workload.growth_per_year=0%:50%",
             scenario(horizon_months=240, workload=levels(32)), "steps of one draw"),
            ("sweep --vary workload.gpus=1:10001:1", scenario(), "limit of 10,000 points"),
            ("sweep --vary workload.gpus=1:10000:1", scenario(options=rentals(11)), "limit of 100,000"),
        ]:
            with self.subTest(cause):
                self.assertRegex(" ".join(self.capped(command, text, status=2).stderr.split()), cause)

    def test_an_option_too_large_for_memory_is_refused(self):
        text = scenario(horizon_months=240, workload=levels(1000) | {"growth_per_year": 0.1}, options=chain(15))
        self.assertIn("20,000,000", self.capped("compare", text, status=2).stderr)

    def test_a_workbook_too_large_for_memory_is_refused(self):
        text = scenario(horizon_months=240, workload=levels(24) | {"growth_per_year": 0.1}, options=chain(15))
        self.assertRegex(self.capped("report -o book.xlsx", text, status=2).stderr, r"limit\s+of\s+1,000,000")
        self.assertFalse((self.folder / "book.xlsx").exists())

    def test_a_year_of_hours_has_a_break_even(self):
        hours = (f"{1_767_225_600 + 3600 * hour},{200 + hour * 37 % 541}" for hour in range(8760))
        (self.folder / "year.csv").write_text("time,gpus\n" + "\n".join(hours))
        spot = {"offer": "aws/p5.48xlarge", "pricing": "spot"}
        options = {"own": {"system": "hgx-h100", "overflow": "spot"}, "spot": spot,
                   "reserved": spot | {"pricing": "reserved", "term_months": 12, "overflow": "spot"}}
        text = scenario(workload={"gpu": "H100", "usage": "year.csv", "growth_per_year": 0.2}, options=options)
        result = json.loads(self.capped("breakeven --format json", text).stdout)
        self.assertTrue(any(solved["crossings"] for solved in result["solved"]))

    def test_the_most_options_and_levels_are_priced(self):
        result = json.loads(self.capped("compare --format json", scenario(options=rentals(1000))).stdout)
        self.assertEqual((len(result["options"]), result["cheapest"]), (1000, "rent0"))
        text = scenario(horizon_months=240, workload=levels(1000), options={"rent": RENT})
        result = json.loads(self.capped("compare --format json", text).stdout)
        self.assertAlmostEqual(result["options"][0]["total"], 500_500 * 0.0009 * 730 * 240 * 2.5, delta=0.01)

    def assert_finite(self, command, text=None):
        """CSV shows what JSON would turn into null."""
        for form in ["html"] if command.startswith("report") else ["table", "csv"]:
            with self.subTest(command, format=form, text=text):
                words = f"{command} --format {form}"
                result = self.gputco(*words.split()) if text is None else self.capped(words, text)
                self.assertNotRegex(result.stdout + result.stderr, NOT_FINITE)

    def test_extreme_scenarios_give_finite_results(self):
        for text in [
            scenario(workload=WORKLOAD | {"utilization": 0}),
            scenario(workload=WORKLOAD | {"utilization": 1e-15}),
            scenario(workload=WORKLOAD | {"growth_per_year": "1000%"}, horizon_months=240),
            scenario(options={"own": OWN | {"price_per_node": 1e12}, "rent": RENT | {"price_per_gpu_hour": 1e-15}}),
            scenario(options={"own": OWN | {"price_per_node": 0}, "rent": RENT | {"price_per_gpu_hour": 0}}),
            scenario(options={"own": OWN | {"speed": 0.001}, "rent": RENT | {"speed": 1000}}),
        ]:
            for command in ["compare", "breakeven", "sensitivity", "plan", "risk --draws 100", "report",
                            "sweep --vary workload.gpus=1,1M"]:
                self.assert_finite(command, text)

    def test_extreme_runs_and_offers_give_finite_results(self):
        for flag in ["--utilization 1e-15", "--price-per-gpu-hour 1e12", "--price-per-gpu-hour 0", "--gpu-hours 1e12",
                     "--loader-tokens-per-second 1e-6", "--failed-runs 99%"]:
            self.assert_finite("estimate --params 7B --tokens 1T --gpu h100 --gpus 8 " + flag)
        self.assert_finite("fit --params 10T --seq-len 1M")
        self.assert_finite("quote --gpu h100 --gpus 1M --price-per-gpu-hour 1e12 --term-months 240")
        trial = (self.folder / "examples/vetting/trial.yaml").read_text().replace("nccl.txt", "examples/vetting/nccl.txt")
        for key, value in [("checkpoint_minutes", 1e-15), ("checkpoint_minutes", 0), ("price_per_gpu_hour", 1e12)]:
            self.assert_finite("score", re.sub(f"{key}: .*", f"{key}: {value}", trial, count=1))

    def test_ctrl_c_leaves_the_earlier_file(self):
        (self.folder / "out.json").write_text("earlier")
        os.mkfifo(self.folder / "log")
        child = subprocess.Popen([GPUTCO, "usage", "log", "-o", "out.json"], cwd=self.folder, env=self.env,
                                 preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        with open(self.folder / "log", "w", encoding="utf-8"):  # Returns once the program is reading.
            child.send_signal(signal.SIGINT)
            self.assertEqual(child.wait(), -signal.SIGINT)
        self.assertEqual((self.folder / "out.json").read_text(), "earlier")
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["examples", "log", "out.json"])

    def test_a_full_disk_is_status_3_for_every_kind_of_file(self):
        for words in ["compare -o", "report --format html -o", "plan --write"]:
            with self.subTest(words):
                result = self.gputco(*words.split(), "/dev/full", "examples/bursty.yaml", status=3)
                self.assertIn("cannot write /dev/full", result.stderr)


if __name__ == "__main__":
    unittest.main()
