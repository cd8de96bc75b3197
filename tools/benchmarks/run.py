"""Times whole runs of the program, and prints the tables of docs/benchmarks.md."""
import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import cases
import pages

ROOT = Path(__file__).resolve().parents[2]
GPUTCO = Path(os.environ["GPUTCO"])
TIMES = "| Run | Time | Memory | Ten times the | Time | Memory | Target |\n|---|--:|--:|---|--:|--:|---|\n"
SPEED_UPS = "| Run | Time | Yardstick | Its time | Times as fast | Target |\n|---|--:|---|--:|--:|---|\n"
PAGES = "| Run | Size | Redraw, median | Slowest | Target |\n|---|--:|--:|--:|---|\n"
MOST_PAGE_KILOBYTES = 500
MOST_REDRAW_MS = 50
MOST_SECONDS = 90  # No further round of a run begins after so long.
# Without these, glibc hands each of numpy's large arrays back to the kernel, which nearly doubles numpy's time.
NUMPY_ENVIRONMENT = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**30)}


def command_of(words: Sequence[object], program: Path = GPUTCO) -> list[str]:
    return [sys.executable if str(words[0]).endswith(".py") else str(program), *map(str, words)]


def seconds_of(command: list[str]) -> float:
    quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    environment = {**os.environ, **(NUMPY_ENVIRONMENT if command[0] == sys.executable else {})}
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawn(command[0], command, environment, file_actions=quiet), 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(command[:8])}")
    return time.perf_counter() - start


def rounds_of(commands: list[list[str]], least_seconds: float, least_rounds: int) -> list[list[float]]:
    """The seconds of each command in each round. They take turns, so that a change in the machine's speed falls on all alike."""
    rounds: list[list[float]] = []
    spent = 0.0
    while (len(rounds) < least_rounds or spent < least_seconds) and spent < MOST_SECONDS:
        rounds.append([seconds_of(command) for command in commands])
        spent += sum(rounds[-1])
    return rounds


def measure(command: list[str]) -> tuple[float, float]:
    """The median of as many runs as fit into a second, and the peak resident memory in MB."""
    subprocess.run(["/usr/bin/time", "-f", "%M", "-o", "memory", *command], capture_output=True, check=False)
    return statistics.median(times[0] for times in rounds_of([command], 1, 1)), int(Path("memory").read_text().split()[-1]) / 1000


def show_seconds(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.{1 if seconds < 0.1 else 0}f} ms"


def show_target(case: cases.Case, seconds: float, megabytes: float) -> str:
    limits = [f"{case.seconds * 1000:g} ms" if case.seconds < 1 else f"{case.seconds:g} s"] if case.seconds else []
    limits += [f"{case.megabytes:g} MB"] if case.megabytes else []
    missed = 0 < case.seconds < seconds or 0 < case.megabytes < megabytes
    return ", ".join(limits) + (" at ten times" if case.at > 1 else "") + (": **missed**" if missed else "")


def times_row(case: cases.Case) -> str:
    runs = {scale: measure(command_of(case.words(scale))) for scale in (1, 10)}
    usual, large = (f"{show_seconds(seconds)} | {megabytes:.0f} MB" for seconds, megabytes in runs.values())
    return f"| {case.label} | {usual} | {case.grows} | {large} | {show_target(case, *runs[case.at])} |\n"


def page_row(case: cases.Case) -> str:
    subprocess.run(command_of(case.words(1)), capture_output=True, check=True)
    size, median, slowest = pages.measure_page(Path(cases.PAGE))
    missed = size > MOST_PAGE_KILOBYTES or slowest > MOST_REDRAW_MS
    target = f"{MOST_PAGE_KILOBYTES} KB, {MOST_REDRAW_MS} ms" + (": **missed**" if missed else "")
    return f"| {case.label} | {size:.0f} KB | {median:.1f} ms | {slowest:.1f} ms | {target} |\n"


def excess_over_optimum(plan: list[str], solver: list[str]) -> str:
    ours, optimum = (json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
                     for command in ([*plan, "--format", "json"], solver))
    excess = ours["npv"] / optimum - 1
    return f"; an NPV within 0.5% of its own: {excess:+.4%}" + (", **missed**" if excess > 0.005 else "")


def speed_up_row(case: cases.Case, commit: str, earlier: Path) -> str:
    words = case.words(case.at)
    yardstick = command_of(case.yardstick(case.at)) if case.yardstick else command_of(words, earlier)
    rounds = rounds_of([command_of(words), yardstick], 10, 9)
    ours, theirs = (statistics.median(times) for times in zip(*rounds))
    ratio = statistics.median(other / own for own, other in rounds)
    label = case.label + (", at ten times" if case.at > 1 else "")
    verdict = f"{case.speed_up:g}" + (": **missed**" if ratio < case.speed_up else "")
    name = Path(yardstick[1]).stem.partition("_in_")[2] if case.yardstick else commit
    verdict += excess_over_optimum(command_of(words), yardstick) if name == "milp" else ""
    return f"| {label} | {show_seconds(ours)} | {name} | {show_seconds(theirs)} | {ratio:.1f} | {verdict} |\n"


def build_commit(commit: str) -> Path:
    """Builds the program as it was at that commit, in a folder of the current build."""
    folder = GPUTCO.parent / f"commit-{commit}"
    if not (folder / "setup.sh").exists():
        archive = subprocess.run(["git", "-C", ROOT, "archive", commit], stdout=subprocess.PIPE, check=True).stdout
        folder.mkdir(exist_ok=True)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    subprocess.run([folder / "setup.sh", "--version"], env={**os.environ, "BUILD_DIR": str(folder / "build")},
                   stdout=subprocess.DEVNULL, check=True)
    return folder / "build/gputco"


def main() -> None:
    parser = argparse.ArgumentParser(prog="./setup.sh bench", description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the rows that hold one of these")
    parser.add_argument("--beside", metavar="COMMIT", help="also time the runs that have a speed-up as a target, beside this commit")
    parser.add_argument("--write", action="store_true", help="put the tables into docs/benchmarks.md")
    flags = parser.parse_args()
    if flags.write and flags.words:
        parser.error("--write needs every row")
    chosen = [case for case in cases.all_cases(ROOT) if not flags.words or any(word in case.label for word in flags.words)]
    tables = {TIMES: map(times_row, chosen), PAGES: map(page_row, [case for case in chosen if case.writes_page])}
    if flags.beside:
        earlier = build_commit(flags.beside)
        tables[SPEED_UPS] = map(lambda case: speed_up_row(case, flags.beside, earlier), [case for case in chosen if case.speed_up])

    page = ROOT / "docs/benchmarks.md"
    text = page.read_text()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["GPUTCO_DATA_DIR"] = folder
        for header, rows in tables.items():
            print("\n" + header, end="")
            table = header
            for row in rows:
                print(row, end="", flush=True)
                table += row
            text = re.sub(re.escape(header) + r"(\|.*\n)*", table, text)
    if flags.write:
        page.write_text(text)


if __name__ == "__main__":
    main()
