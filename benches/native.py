"""Times `blockwave run` as a whole process, and checks the speed and memory targets.

Usage: native.py PATH_TO_BLOCKWAVE. Exits with 1 if a target is missed.
"""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

MILLION = 1_000_000
LARGEST_GRID = 2**31 - 1
H100_SMS = 132
BLOCKS_PER_SM = 8
MIN_US, MAX_US = 50, 150
REPEATS = 9
SIMPY_REPEATS = 2


@dataclass(frozen=True)
class Measurement:
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    status: int
    output: str


@dataclass(frozen=True)
class Check:
    name: str
    figure: str
    target: str
    is_met: bool


def main(blockwave: str) -> int:
    return report([*speed_checks(blockwave), *refusal_checks(blockwave)])


def report(checks: list[Check]) -> int:
    for check in checks:
        verdict = "ok" if check.is_met else "MISSED"
        print(f"{check.name:<48}{check.figure:<36}{check.target:<24}{verdict}")
    return 0 if all(check.is_met for check in checks) else 1


def speed_checks(blockwave: str) -> list[Check]:
    million, ten_million = (
        run(blockwave, on_h100(uneven(blocks)), REPEATS) for blocks in (MILLION, 10 * MILLION)
    )
    model = Path(__file__).with_name("simpy_model.py")
    arguments = map(str, (MILLION, H100_SMS, BLOCKS_PER_SM, MIN_US, MAX_US))
    simpy = measure([sys.executable, str(model), *arguments], "", SIMPY_REPEATS)
    gap = abs(json.loads(million.output)["total_us"] / float(simpy.output) - 1)
    speed_up = simpy.seconds / million.seconds
    growth = ten_million.seconds / million.seconds
    per_block = (ten_million.peak_bytes - million.peak_bytes) / (9 * MILLION)
    times = f"{ms(million)} against {simpy.seconds:.1f} s"
    checks = [
        Check(
            "A million uneven blocks, against SimPy",
            f"{times}: {speed_up:.0f}x",
            "150x",
            speed_up >= 150,
        ),
        Check("Difference between their totals", f"{gap:.2%}", "under 1%", gap < 0.01),
        Check("Ten million", f"{ms(ten_million)}: {growth:.1f}x", "at most 13x", growth <= 13),
        Check("Memory for each block", f"{per_block:.1f} bytes", "at most 32", per_block <= 32),
    ]
    for name, kernel in steady_kernels().items():
        steady = run(blockwave, on_h100(kernel), REPEATS)
        is_met = steady.status == 0 and steady.seconds <= million.seconds
        checks.append(Check(name, ms(steady), "at most the million's", is_met))
    return checks


def steady_kernels() -> dict[str, Json]:
    grid = {"blocks": LARGEST_GRID, "threads": 32}
    return {
        "2^31 - 1 equal blocks of 100 us": {**grid, "block_us": 100},
        "2^31 - 1 equal blocks of 1 us": {**grid, "block_us": 1},
        "vector-add, 10^8 blocks of 1 thread": {
            "threads": 1,
            "work": {"kernel": "vector-add", "n": 100 * MILLION},
        },
        "matmul, 10^8 blocks of 16 threads": {
            "threads": 16,
            "work": {"kernel": "matmul", "n": 40_000},
        },
    }


def refusal_checks(blockwave: str) -> list[Check]:
    checks = []
    for name, scenario in hopeless_scenarios().items():
        refusal = run(blockwave, scenario, 1)
        figure = f"{refusal.seconds:.2f} s, {refusal.peak_bytes / 2**20:.0f} MiB"
        is_met = refusal.status == 2 and refusal.seconds < 5 and refusal.peak_bytes < 2**30
        checks.append(Check(f"Refusing {name}", figure, "under 5 s and 1 GiB", is_met))
    return checks


def hopeless_scenarios() -> dict[str, Json]:
    """The costliest ways found to run into each limit."""
    grid = {"blocks": LARGEST_GRID, "threads": 32, "registers": 32}
    rarely_slow = {**grid, "block_us": {"every": 1_000_003, "slow": 977.7, "others": 10.1}}
    timed = [{**grid, "block_us": 100 + client / 7} for client in range(48)]
    chains = [{"kernel": "fma", "n": 2**35, "iterations": 1000 + 37 * it} for it in range(48)]
    return {
        "2^31 - 1 uneven blocks": on_h100(uneven(LARGEST_GRID)),
        "a pattern too long to find": on_h100(rarely_slow),
        "the same on 1,024 SMs": {
            **on_h100(rarely_slow),
            "gpu": {"preset": "h100-sxm", "sm_count": 1024},
        },
        "20,000 launches on 512 TPCs": {
            **on_h100({"blocks": 600, "threads": 32, "block_us": 1}),
            "gpu": {"preset": "h100-sxm", "sm_count": 1024},
            "scheduler": "batch-per-tpc",
            "processes": [{"repeat": 20_000}],
        },
        "20,000 launches of long grids": {
            **on_h100({**grid, "block_us": 0.1}),
            "gpu": {"preset": "v100", "sm_count": 1024},
            "processes": [{"repeat": 20_000, "mps_percent": 0.1}],
        },
        "48 MPS clients out of step": several(timed, 6),
        "48 MPS clients with work": several([{"threads": 32, "work": it} for it in chains], 6),
        "too many time slices": several([{"blocks": 1, "threads": 1, "block_us": 1e12}] * 64, None),
    }


def uneven(blocks: int) -> Json:
    return {"blocks": blocks, "threads": 256, "block_us": {"min": MIN_US, "max": MAX_US}}


def on_h100(*kernels: Json) -> Json:
    return {"version": 1, "gpu": {"preset": "h100-sxm"}, "kernels": kernels}


def several(kernels: list[Json], mps_percent: float | None) -> Json:
    """A process for each kernel."""
    process = {} if mps_percent is None else {"mps_percent": mps_percent}
    owned = ({**kernel, "process": f"p{index}"} for index, kernel in enumerate(kernels))
    return {**on_h100(*owned), "processes": [process] * len(kernels)}


def run(blockwave: str, scenario: Json, repeats: int) -> Measurement:
    return measure([blockwave, "run", "-", "--json"], json.dumps(scenario), repeats)


def measure(command: list[str], stdin: str, repeats: int) -> Measurement:
    """The fastest of some runs, since whatever else the machine does only adds time."""
    return min((measure_once(command, stdin) for _ in range(repeats)), key=lambda it: it.seconds)


def measure_once(command: list[str], stdin: str) -> Measurement:
    pipe = subprocess.PIPE
    start = time.perf_counter()
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, text=True
    ) as child:
        assert child.stdin is not None and child.stdout is not None
        child.stdin.write(stdin)
        child.stdin.close()
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
    rss_unit = 1 if sys.platform == "darwin" else 1024
    cpu_seconds = usage.ru_utime + usage.ru_stime
    return Measurement(seconds, cpu_seconds, usage.ru_maxrss * rss_unit, child.returncode, output)


def ms(measurement: Measurement) -> str:
    return f"{measurement.seconds * 1000:.1f} ms"


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
