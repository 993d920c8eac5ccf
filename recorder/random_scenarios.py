#!/usr/bin/env python3
"""Writes seeded random scenarios for the recorder, sized for an H100."""

import argparse
import json
import math
import random
from pathlib import Path
from typing import Any

Fields = dict[str, Any]

THREADS = [32, 64, 96, 100, 128, 192, 256, 320, 384, 512, 640, 768, 1024]
REGISTERS = [22, 22, 32, 40, 64, 72, 96, 128, 168]
SHARED_BYTES = [0, 0, 0, 4096, 12000, 32768, 49152, 70000]
TYPICAL_US = [60, 100, 200, 400]
MPS_PERCENTS = [10, 20, 25, 30, 40, 50, 60, 75, 100]
REGISTERS_PER_PARTITION = 16384


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=100)
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    arguments.folder.mkdir(parents=True, exist_ok=True)
    kinds = [single, streams, streams] * 2 + [single, streams, sliced, mps]
    for index in range(arguments.count):
        kind = kinds[index % len(kinds)]
        scenario = {"version": 1, "gpu": {"preset": "h100-sxm"}, **kind(rng)}
        path = arguments.folder / f"{kind.__name__}-{arguments.seed}-{index:03}.json"
        path.write_text(json.dumps(scenario), encoding="utf-8")


def single(rng: random.Random) -> Fields:
    return {"kernels": [kernel(rng, "A")]}


def streams(rng: random.Random) -> Fields:
    """Two to four kernels, 40 µs apart, in up to three streams of two priorities."""
    priorities = {stream: rng.choice([0, -1]) for stream in (1, 2, 3)}
    kernels = []
    for index, name in enumerate("ABCD"[: rng.randint(2, 4)]):
        stream = rng.randint(1, 3)
        queue = {"stream": stream, "priority": priorities[stream]}
        kernels.append(kernel(rng, name) | queue | {"launch_us": 40 * index})
    return {"kernels": kernels}


def sliced(rng: random.Random) -> Fields:
    return {"sharing": "time-slice", **clients(rng, rng.randint(2, 3))}


def mps(rng: random.Random) -> Fields:
    scenario = {"sharing": "mps", **clients(rng, rng.randint(2, 4))}
    for process in scenario["processes"]:
        process["mps_percent"] = rng.choice(MPS_PERCENTS)
    return scenario


def clients(rng: random.Random, count: int) -> Fields:
    """A process for each kernel, 300 µs apart, with tens of milliseconds of work."""
    kernels = []
    for index in range(count):
        waves = rng.choice([0.3, 1, 4, 10, 20])
        threads = rng.choice([512, 1024])
        kernels.append(
            {
                "name": "ABCD"[index],
                "process": f"p{index}",
                "stream": 1,
                "launch_us": 300 * index,
                "blocks": round(waves * 132 * 1024 / threads),
                "threads": threads,
                "registers": 22,
                "block_us": round(rng.uniform(10_000, 30_000) / math.ceil(waves)),
            }
        )
    return {"processes": [{"name": k["process"]} for k in kernels], "kernels": kernels}


def kernel(rng: random.Random, name: str) -> Fields:
    threads, registers = rng.choice(THREADS), rng.choice(REGISTERS)
    while math.ceil(threads / 128) * 32 * registers > REGISTERS_PER_PARTITION:
        registers = rng.choice(REGISTERS)
    blocks = round(math.exp(rng.uniform(math.log(20), math.log(2500))))
    return {
        "name": name,
        "stream": 1,
        "blocks": blocks,
        "threads": threads,
        "registers": registers,
        "shared_bytes": rng.choice(SHARED_BYTES),
        "block_us": block_times(rng, blocks),
    }


def block_times(rng: random.Random, blocks: int) -> float | list[float]:
    """Equal, evenly spread, one in ten slow, or with a long tail."""
    typical_us = rng.choice(TYPICAL_US)
    draw = rng.choice(
        [
            None,
            lambda: typical_us * rng.uniform(0.5, 1.5),
            lambda: typical_us * (8 if rng.random() < 0.1 else 1),
            lambda: 20 + rng.expovariate(1 / typical_us),
        ]
    )
    return [round(draw(), 1) for _ in range(blocks)] if draw else typical_us


if __name__ == "__main__":
    main()
