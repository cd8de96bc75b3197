"""The runs that are timed, each at a usual size and at ten times that."""
import json
import math
import os
import random
import re
import shutil
import subprocess
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import aws_offer_file
import focus_file
import plan_in_milp
import risk_in_numpy
import sacct_log
import usage_logs

PAGE = "page.html"


def budget_files(root: Path, count: int) -> list[str]:
    text = (root / "examples/budget.yaml").read_text()
    for i in range(count):
        Path(f"budget-{i}.yaml").write_text(text.replace("utilization: 60%", f"utilization: {10 + i % 50}%"))
    return [f"budget-{i}.yaml" for i in range(count)]


def teams_in_git(root: Path, count: int, locked: bool) -> list[str]:
    """Every team has changed since the commit, and so has the file that they share."""
    folder = Path(f"company-{count}-{locked}")
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "teams").mkdir(parents=True)
    company = (root / "examples/budget.yaml").read_text().replace("  gpus: 16\n", "")

    def write(storage: str, utilization: int) -> None:
        (folder / "company.yaml").write_text(company.replace("20k", storage))
        for i in range(count):
            team = f"extends: ../company.yaml\nname: Team {i}\nworkload: {{gpus: {1 + i % 16}, utilization: {utilization}%}}\n"
            (folder / f"teams/{i}.yaml").write_text(team)

    write("20k", 50)
    if locked:
        subprocess.run([os.environ["GPUTCO"], "lock", folder / "teams/0.yaml"], check=True, capture_output=True)
        for i in range(1, count):
            shutil.copy(folder / "teams/0.lock", folder / f"teams/{i}.lock")
    for words in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "The baseline"]):
        subprocess.run(["git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid", *words], cwd=folder, check=True)
    write("21k", 52)
    return ["check", f"{folder}/teams", "--baseline-ref", "HEAD", "--max-increase", "10%"]


def large_catalog(rows: int) -> str:
    """20 providers' machines in many regions, priced three ways."""
    gpus = [("H100-SXM", 4.0), ("A100-80GB", 2.2), ("H200", 5.0), ("L40S", 1.4), ("B200", 8.0)]
    ways = [("on-demand", "", 1), ("spot", "", 0.5), ("reserved", "12", 0.7)]
    lines = ["provider,instance,region,gpu,gpus,pricing,term_months,price_per_node_hour,as_of,source"]
    for i in range(rows):
        (pricing, term, share), (gpu, price) = ways[i % 3], gpus[i // 3 % 5]
        count, provider, region = 2 ** (i // 15 % 4), i // 60 % 20, i // 1200
        price *= count * share * (1 + (provider + region) % 17 / 50)
        lines.append(f"cloud-{provider},{count}x-{gpu},region-{region},{gpu},{count},{pricing},{term},{price:.4f},2026-12-01,made up")
    Path("large.csv").write_text("\n".join(lines) + "\n")
    return "large.csv"


def hourly_demand(peak: int, growth: str) -> str:
    """A daily and a weekly rhythm with noise, and the choice of owning, reserving, spot and on-demand."""
    noise = random.Random(1)
    start = datetime(2026, 1, 1)
    loads = [0.45 + 0.2 * math.sin(hour * math.tau / 24) + 0.1 * math.sin(hour * math.tau / 168) + noise.gauss(0, 0.1)
             for hour in range(8760)]
    rows = (f"{start + timedelta(hours=hour)},{max(0, round(peak * load / max(loads)))}" for hour, load in enumerate(loads))
    Path("demand.csv").write_text("time,gpus\n" + "\n".join(rows) + "\n")
    Path("demand.yaml").write_text(f"""
workload: {{gpu: H100, usage: demand.csv, growth_per_year: {growth}}}
options:
  own: {{system: hgx-h100, overflow: rent}}
  reserved: {{offer: aws/p5.48xlarge, pricing: reserved, term_months: 36, overflow: rent}}
  rent: {{offer: aws/p5.48xlarge}}
  spot: {{offer: aws/p5.48xlarge, pricing: spot}}
""")
    return "demand.yaml"


def text_file(name: str, text: str) -> str:
    Path(name).write_text(text)
    return name


def five_years_by_quarters(peak: int) -> str:
    """That year of hours, doubling, with two lengths of contract, today's servers and the next ones, and a rental for the rest."""
    hourly_demand(peak, "0%")
    contract = {"type": "cloud", "pricing": "reserved", "gpus_per_node": 8, "overflow": "rent"}
    servers = {"type": "onprem", "gpus_per_node": 8, "value_loss_per_year": 0.35, "maintenance_per_year": 0.1, "life_months": 60,
               "electricity_per_kwh": 0.25, "lead_time_months": 3, "overflow": "rent"}
    return text_file("steps.json", json.dumps({
        "horizon_months": 60, "finance": {"discount_rate": 0.1}, "plan": {"every_months": 3},
        "workload": {"gpu": "H100", "usage": "demand.csv", "scale": {"1": 0.6, "30": 1.3, "60": 1.2}},
        "options": {"one-year": {**contract, "term_months": 12, "price_per_gpu_hour": {"1": 2.3, "60": 1.5}},
                    "three-years": {**contract, "term_months": 36, "prepaid": 0.2, "price_per_gpu_hour": {"1": 1.9, "60": 1.3}},
                    "today": {**servers, "price_per_node": 330_000, "load_kw_per_node": 9},
                    "next": {**servers, "order_month": 18, "speed": 2.3, "price_per_node": 620_000, "load_kw_per_node": 15},
                    "rent": {"type": "cloud", "price_per_gpu_hour": {"1": 4.0, "60": 2.8}}}}))


def hybrid_on_a_log(root: Path) -> str:
    hourly_demand(640, "0%")
    text = re.sub(r"levels: .*", "usage: demand.csv", (root / "tests/cases/hybrid.yaml").read_text())
    return text_file("hybrid.yaml", text)


def aws_file(write: Callable[[str, float], None], name: str, megabytes: float) -> list[str]:
    write(name, megabytes)
    return ["catalog", "import", name]


def trial_sheet(root: Path, providers: int) -> str:
    sheet = (root / "examples/vetting/trial.yaml").read_text()
    head, _, first = sheet.partition("  cheap-ethernet:\n")
    return text_file("trial.yaml", head + "".join(f"  p{i}:\n" + first.partition("  infiniband:")[0] for i in range(providers)))


def many_costs(count: int) -> str:
    costs = "".join(f"      - {{name: item-{i}, per_month: {10 + i}}}\n" for i in range(count))
    return text_file("costs.yaml", f"""
workload: {{gpu: H100, gpus: 64, utilization: 70%}}
options:
  rent: {{offer: aws/p5.48xlarge}}
  own:
    system: hgx-h100
    costs:
{costs}""")


class Case(NamedTuple):
    label: str
    grows: str  # What is ten times as large in the second run.
    words: Callable[[int], Sequence[object]]  # Makes any files for the scale, 1 or 10, and gives the arguments.
    seconds: float = 0  # The targets for time and memory, where there are any,
    megabytes: float = 0
    at: int = 1  # and the scale at which they hold.
    speed_up: float = 0  # How many times as fast as the yardstick the run should be, at that scale.
    yardstick: Callable[[int], Sequence[object]] | None = None  # Without one, it is the same run by an earlier commit.
    writes_page: bool = False  # To PAGE, whose size and sliders are measured too.


def page_case(label: str, grows: str, words: Callable[[int], Sequence[object]]) -> Case:
    return Case(f"`report`, a page of {label}", grows, lambda n: ["report", *words(n), "-o", PAGE], 0.5, writes_page=True)


def reader_case(label: str, write: Callable[[int], str]) -> Case:
    return Case(f"`usage`, {label}", "rows", lambda n: ["usage", write(n)], speed_up=1)


def all_cases(root: Path) -> list[Case]:
    def h100(n: int) -> list[object]:
        return ["--gpu", "h100", "--utilization", "70%", "--gpus", 64 * n]

    def scaled(name: str, n: int) -> list[object]:
        return [root / "examples" / name, *(["--set", f"workload.scale={n}"] if n > 1 else [])]

    def sweep(n: int) -> list[object]:
        return ["sweep", *scaled("cluster-128-h100.yaml", 1), "--vary", "workload.utilization=1%:100%:1%",
                "--vary", f"options.own.price_per_node=202k:{200 + 20 * n}k:2k"]

    def replay(command: str, jobs: int, sizes: Sequence[int], *flags: object) -> list[object]:
        scenario = "options: {own: {type: onprem, gpus_per_node: 8, price_per_node: 285k}}"
        return [command, text_file("fleet.yaml", scenario), "--gpu", "h100", "--usage", usage_logs.random_jobs(jobs, sizes), *flags]

    # These jobs keep 1,050 GPUs busy on average.
    usual_sizes = [1, 1, 1, 2, 4, 8, 8, 8, 8, 64]

    return [
        Case("`compare`, 64 H100, from the catalog", "GPUs", lambda n: ["compare", *h100(n)], 0.03, 15),
        Case("`compare`, one RTX 5090, from the catalog", "GPUs", lambda n: ["compare", "--gpu", "rtx5090", "--gpus", n], 0.03, 15),
        Case("`compare`, cluster-128-h100.yaml", "demand", lambda n: ["compare", *scaled("cluster-128-h100.yaml", n)], 0.02, 15),
        Case("`compare`, a catalog of 50,000 rows", "rows",
             lambda n: ["compare", *h100(1), "--catalog", large_catalog(50_000 * n)], speed_up=2),
        Case("`compare`, a year of hours peaking at 1,000 GPUs", "peak",
             lambda n: ["compare", hourly_demand(1000 * n, "0%")], speed_up=4),
        Case("`compare`, that year, growing", "peak", lambda n: ["compare", hourly_demand(1000 * n, "20%")], speed_up=4),
        Case("`plan`, that year", "peak", lambda n: ["plan", hourly_demand(1000 * n, "0%")], speed_up=3),
        Case("`plan`, that year, growing", "peak", lambda n: ["plan", hourly_demand(1000 * n, "20%")], speed_up=3),
        Case("`plan --every 3m`, that year for five years, four fleets and a rental", "peak",
             lambda n: ["plan", five_years_by_quarters(1000 * n)], 2, 200,
             speed_up=1, yardstick=lambda n: [plan_in_milp.__file__, five_years_by_quarters(1000 * n)]),
        Case("`queue`, 100,000 jobs on one size, 90% busy", "jobs",
             lambda n: replay("queue", 100_000 * n, usual_sizes, "--nodes", 146), 1, 300, 10),
        Case("`queue`, the same with twice the work that fits, so that half the jobs wait at once", "jobs",
             lambda n: replay("queue", 100_000 * n, usual_sizes, "--nodes", 66), 1, 300, 10),
        Case("`queue`, as long a queue of jobs of every size from 1 to 256 GPUs", "jobs",
             lambda n: replay("queue", 100_000 * n, range(1, 257), "--nodes", 800), 1, 300, 10),
        Case("`queue`, 100,000 jobs on ten sizes", "sizes",
             lambda n: replay("queue", 100_000, usual_sizes, "--nodes", f"132:{131 + 10 * n}")),
        Case("`compare --max-wait 1h`, one fleet for 100,000 jobs", "jobs",
             lambda n: replay("compare", 100_000 * n, usual_sizes, "--max-wait", "1h")),
        Case("`breakeven`, 64 H100, from the catalog", "GPUs", lambda n: ["breakeven", *h100(n)], 0.03),
        Case("`breakeven`, hybrid.yaml, sizing the fleet at each trial", "demand",
             lambda n: ["breakeven", *scaled("hybrid.yaml", n)], 0.03),
        Case("`check`, 100 scenario files", "files", lambda n: ["check", *budget_files(root, 100 * n)], 0.5),
        Case("`check --baseline-ref`, 100 teams that have all changed", "teams", lambda n: teams_in_git(root, 100 * n, False), 1),
        Case("`check --baseline-ref`, the same with a lock for each", "teams", lambda n: teams_in_git(root, 100 * n, True), 1),
        Case("`fit`, Llama 3.1 70B", "sequence",
             lambda n: ["fit", "--model", "llama-3.1-70b", "--method", "full", "--seq-len", 4096 * n]),
        Case("`estimate`, 7B on 1T tokens, the whole catalog", "tokens",
             lambda n: ["estimate", "--params", "7B", "--tokens", f"{n}T"], speed_up=2),
        Case("`sensitivity`, 64 H100, from the catalog", "GPUs", lambda n: ["sensitivity", *h100(n)]),
        Case("`sensitivity`, from-usage.yaml", "demand", lambda n: ["sensitivity", *scaled("from-usage.yaml", n)]),
        Case("`sensitivity`, an option with 100 `costs`", "costs", lambda n: ["sensitivity", many_costs(100 * n)]),
        Case("`sweep`, 1,000 points", "points", sweep),
        Case("`risk`, 100,000 draws: three options, 60 months, six ranges", "draws",
             lambda n: ["risk", text_file("risk.yaml", risk_in_numpy.SCENARIO), "--draws", 100_000 * n], 0, 200, 10,
             speed_up=4, yardstick=lambda n: [risk_in_numpy.__file__, 100_000 * n]),
        Case("`risk`, 100,000 draws of tests/cases/hybrid.yaml on a log", "draws",
             lambda n: ["risk", hybrid_on_a_log(root), "--draws", 100_000 * n], 3),
        Case("`risk --history`, 64 H100, from the catalog", "GPUs", lambda n: ["risk", "--history", *h100(n)], 0.3),
        Case("`risk --history`, a year of hours peaking at 1,000 GPUs, growing", "peak",
             lambda n: ["risk", "--history", hourly_demand(1000 * n, "20%")], 0.3),
        Case("`report`, a workbook of hybrid.yaml", "demand", lambda n: ["report", *scaled("hybrid.yaml", n), "-o", "o.xlsx"], 0.5),
        Case("`report`, a workbook of from-usage.yaml", "demand",
             lambda n: ["report", *scaled("from-usage.yaml", n), "-o", "o.xlsx"], 0.5),
        page_case("64 H100, from the catalog", "GPUs", h100),
        page_case("from-usage.yaml", "demand", lambda n: scaled("from-usage.yaml", n)),
        page_case("renew-buy-or-wait.yaml", "demand", lambda n: scaled("renew-buy-or-wait.yaml", n)),
        page_case("a year of hours peaking at 1,000 GPUs, growing", "peak", lambda n: [hourly_demand(1000 * n, "20%")]),
        Case("`score`, two providers", "providers", lambda n: ["score", trial_sheet(root, 2 * n)], 0.01),
        Case("`quote`, 64 H100", "GPUs", lambda n: ["quote", root / "examples/vetting/quote.yaml", "--gpus", 64 * n], 0.01),
        Case("`usage`, a million sacct rows", "rows", lambda n: ["usage", sacct_log.write("sacct.txt", 1_000_000 * n)], 5, 1000, 10),
        *(reader_case(label, write) for label, write in usage_logs.READERS),
        Case("`usage`, a 500 MB FOCUS bill", "bytes", lambda n: ["usage", focus_file.write("focus.csv", 500 * n)], 0, 200, 10),
        Case("`review`, that bill against signed.yaml, which may take 0.1 s more", "bytes",
             lambda n: ["review", root / "examples/signed.yaml", focus_file.write("focus.csv", 500 * n)], 0, 200, 10),
        *([Case("`usage`, that bill as Parquet", "bytes",
                lambda n: ["usage", focus_file.write_parquet("focus.parquet", 500 * n)], 0, 200, 10)]
          if shutil.which("duckdb") else []),
        Case("`catalog import`, a 30 MB AWS offer file, CSV", "bytes",
             lambda n: aws_file(aws_offer_file.write_csv, "aws.csv", 30 * n), 1.5, 100, 10),
        Case("`catalog import`, the same as JSON", "bytes",
             lambda n: aws_file(aws_offer_file.write_json, "aws.json", 30 * n), 0, 100, 10),
    ]
