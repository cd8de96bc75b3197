"""Writes a made-up file for each reader of `usage` that the first release has too, at a scale of 1 or 10, and logs to replay."""
import json
import random
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, timedelta

import focus_file
import sacct_log

ROWS = 200_000
START = datetime(2026, 1, 1)


def written(name: str, header: str, rows: Iterable[str]) -> str:
    with open(name, "w", encoding="utf-8") as file:
        file.write(header + "\n")
        file.writelines(row + "\n" for row in rows)
    return name


def minute(number: int) -> str:
    return (START + timedelta(minutes=number)).isoformat()


def jobs(scale: int) -> str:
    return written("jobs.csv", "job_id,user,submit,start,end,gpus,gpu_type", (
        f"{i},user{i % 50},{minute(i)},{minute(i + i % 7)},{minute(i + 10 + i % 300)},{i % 9},h100" for i in range(ROWS * scale)))


def random_jobs(count: int, sizes: Sequence[int]) -> str:
    """One job a minute on average, which runs for 100 minutes on average."""
    draw = random.Random(18)

    def rows() -> Iterable[str]:
        submit = 1.7e9
        for number in range(count):
            submit += draw.expovariate(1 / 60)
            yield f"{number},{submit:.0f},{submit:.0f},{submit + draw.expovariate(1 / 6000):.0f},{draw.choice(sizes)}"

    return written("random-jobs.csv", "job_id,submit,start,end,gpus", rows())


def series(scale: int) -> str:
    return written("series.csv", "time,team,gpus,cpus", (
        f"{minute(i // 4)},team{i % 4},{i // 240 % 33},{i % 500}" for i in range(ROWS * scale)))


def nvidia_smi(scale: int) -> str:
    return written("smi.csv", "timestamp, uuid, name, utilization.gpu [%]", (
        f"{minute(i // 8).replace('-', '/').replace('T', ' ')}.000, GPU-{i % 8}, NVIDIA H100 80GB HBM3, {i // 480 % 3 * 45} %"
        for i in range(ROWS * scale)))


def prometheus(scale: int) -> str:
    values = [[1_767_225_600 + 3600 * hour, str(hour // 6 % 3 * 45)] for hour in range(5000)]
    cards = [{"metric": {"__name__": "DCGM_FI_DEV_GPU_UTIL", "UUID": f"GPU-{card}"}, "values": values}
             for card in range(ROWS * scale // len(values))]
    return written("reply.json", json.dumps({"status": "success", "data": {"resultType": "matrix", "result": cards}}), [])


def cost_and_usage_report(scale: int) -> str:
    header = ("lineItem/UsageStartDate,lineItem/UsageEndDate,lineItem/LineItemType,lineItem/ProductCode,lineItem/UsageType,"
              "lineItem/ResourceId,lineItem/UsageAmount,lineItem/CurrencyCode,lineItem/UnblendedCost")
    return written("cur.csv", header, (
        f"{minute(i // 500 * 60)}Z,{minute(i // 500 * 60 + 60)}Z,Usage,AmazonEC2,BoxUsage:{focus_file.TYPES[i % 4]},i-{i % 500:017x},"
        f"1,USD,{1 + i % 4}.25" for i in range(ROWS * scale)))


READERS: list[tuple[str, Callable[[int], str]]] = [
    ("200,000 rows of sacct", lambda scale: sacct_log.write("sacct.txt", ROWS * scale)),
    ("as many jobs in CSV", jobs),
    ("as many counts of GPUs", series),
    ("as many lines of nvidia-smi", nvidia_smi),
    ("as many points from Prometheus", prometheus),
    ("as many rows of an AWS report", cost_and_usage_report),
    ("100 MB of FOCUS", lambda scale: focus_file.write("focus.csv", 100 * scale)),
]
