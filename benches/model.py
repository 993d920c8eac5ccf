"""Holds `blockwave exec` against the times and counters that real GPUs gave.

Usage: model.py PATH_TO_BLOCKWAVE [--launches]. Exits with 1 if a target is missed.
"""

import csv
import json
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
GPUS = ["h100-sxm", "h200"]
SETS = {
    "Fitted": "assets/timings/programs/fitted/",
    "Examples": "assets/programs/",
    "Held out": "assets/timings/programs/held-out/",
}
SHORTEST_US = 20
CLEARLY_SLOWER = 1.5
PER_REQUEST = [
    ("global_load_requests", "global_load_sectors"),
    ("global_store_requests", "global_store_sectors"),
    ("shared_load_requests", "shared_load_wavefronts"),
    ("shared_store_requests", "shared_store_wavefronts"),
]
LONGEST_RUN_SECONDS = 10
COPY_TARGETS = {"pinned": 0.15, "pageable": 0.35}

Run = tuple[str, str]


@dataclass
class Launch:
    run: Run
    real: dict[str, str]
    ours: dict[str, Any]

    @property
    def real_us(self) -> float:
        return float(self.real["us"] or "nan")

    @property
    def our_us(self) -> float:
        return float(self.ours["end_us"] - self.ours["start_us"])

    @property
    def error(self) -> float:
        return abs(self.our_us / self.real_us - 1)


def execute(blockwave: str, gpu: str, run: Run) -> tuple[dict[str, Any], float]:
    command = [blockwave, "exec", run[0], "--gpu", gpu, "--json", "--", *run[1].split()]
    start = time.perf_counter()
    output = subprocess.run(command, cwd=ROOT, check=True, capture_output=True).stdout
    return json.loads(output), time.perf_counter() - start


def launches_on(blockwave: str, gpu: str) -> tuple[list[Launch], float]:
    rows: dict[Run, list[dict[str, str]]] = defaultdict(list)
    with (ROOT / f"assets/timings/programs/{gpu}.csv").open() as table:
        for row in csv.DictReader(table):
            rows[row["program"], row["arguments"]].append(row)
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda run: execute(blockwave, gpu, run), rows))
    launches = [
        Launch(run, real, ours)
        for (run, reals), (result, _) in zip(rows.items(), results, strict=True)
        for real, ours in zip(reals, result["kernels"], strict=True)
    ]
    return launches, max(seconds for _, seconds in results)


def counter_errors(launch: Launch) -> list[float]:
    real, ours = launch.real, launch.ours["counters"]
    return [
        abs(ours[cost] / max(ours[requests], 1) / (int(real[cost]) / int(real[requests])) - 1)
        for requests, cost in PER_REQUEST
        if int(real[requests] or 0) > 0
    ]


def report(name: str, launches: list[Launch]) -> bool:
    timed = [launch for launch in launches if launch.real_us > SHORTEST_US]
    median = statistics.median(launch.error for launch in timed)
    near = statistics.mean(launch.error <= 0.4 for launch in timed)
    orders = [
        slow.our_us > quick.our_us
        for slow, quick in permutations(timed, 2)
        if slow.run == quick.run and slow.real_us >= CLEARLY_SLOWER * quick.real_us
    ]
    counted = [error <= 0.1 for launch in launches for error in counter_errors(launch)]
    print(
        f"{name}: {len(timed)} launches, median error {median:.1%}, {near:.0%} within 40%, "
        f"{sum(orders)} of {len(orders)} pairs in order, "
        f"{sum(counted)} of {len(counted)} counters within 10%"
    )
    are_counted = sum(counted) >= 0.85 * len(counted)
    return median <= 0.15 and near >= 0.85 and statistics.mean(orders) >= 0.95 and are_counted


def check_overlap(blockwave: str) -> bool:
    """The times that `overlap.cu` prints, against the medians of five runs on an H100."""
    rows: dict[str, dict[str, float]] = defaultdict(dict)
    with (ROOT / "assets/timings/programs/overlap.csv").open() as table:
        for row in csv.DictReader(table):
            rows[row["arguments"]][row["figure"]] = float(row["ms"])
    errors: dict[str, list[float]] = defaultdict(list)
    for arguments, figures in rows.items():
        result, _ = execute(blockwave, GPUS[0], ("assets/programs/overlap.cu", arguments))
        for line in result["stdout"].splitlines():
            figure, printed = line.removesuffix(" ms").split(": ")
            errors[figure.split(",")[0]].append(float(printed) / figures[figure] - 1)
    for memory, each in errors.items():
        print(f"overlap.cu, {memory}: errors from {min(each):+.0%} to {max(each):+.0%}")
    return all(max(map(abs, errors[memory])) <= most for memory, most in COPY_TARGETS.items())


def describe(launch: Launch) -> str:
    counters = launch.ours["counters"]
    guides = [
        f"{counters[name]} / {launch.real[name]} {name}"
        for name in ("warp_instructions", "registers")
    ]
    return (
        f"  {Path(launch.run[0]).stem} {launch.real['launch']} {launch.ours['name']}: "
        f"{launch.our_us:.1f} / {launch.real_us:.1f} µs = {launch.our_us / launch.real_us:.2f}, "
        f"{launch.ours['bottleneck']}, {', '.join(guides)}, "
        f"counters off by {max(counter_errors(launch), default=0):.0%}"
    )


def main(blockwave: str, lists_launches: bool) -> int:
    results = [check_overlap(blockwave)]
    for gpu in GPUS:
        launches, seconds = launches_on(blockwave, gpu)
        for name, folder in SETS.items():
            chosen = [launch for launch in launches if launch.run[0].startswith(folder)]
            results.append(report(f"{gpu}, {name}", chosen))
            if lists_launches:
                print(*map(describe, chosen), sep="\n")
        print(f"{gpu}: the longest run took {seconds:.1f} s")
        results.append(seconds <= LONGEST_RUN_SECONDS)
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(str(Path(sys.argv[1]).resolve()), "--launches" in sys.argv))
