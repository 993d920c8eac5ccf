#!/usr/bin/env python3
"""Writes seeded random scenarios for the recorder, sized for an H100."""

import argparse
import json
import math
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

Fields = dict[str, Any]

THREADS = [32, 64, 96, 100, 128, 192, 256, 320, 384, 512, 640, 768, 1024]
REGISTERS = [22, 22, 32, 40, 64, 72, 96, 128, 168]
SHARED_BYTES = [0, 0, 0, 4096, 12000, 32768, 49152, 70000]
TYPICAL_US = [60, 100, 200, 400]
MPS_PERCENTS = [10, 20, 25, 30, 40, 50, 60, 75, 100]
CLUSTERS = [2, 2, 3, 4, 4, 6, 8, 8, 16]
SETS_OF_CAPS = 20
REGISTERS_PER_PARTITION = 16384


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--kind", choices=MIXES, default="mixed")
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    arguments.folder.mkdir(parents=True, exist_ok=True)
    kinds = MIXES[arguments.kind]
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


def competing(rng: random.Random) -> Fields:
    """MPS clients with a wave or two each. A few sets of caps recur, which records faster."""
    caps = random.Random(rng.randrange(SETS_OF_CAPS))
    processes, kernels = [], []
    for index in range(caps.randint(2, 4)):
        percent = caps.choice(MPS_PERCENTS)
        processes.append({"name": f"p{index}", "mps_percent": percent})
        threads = rng.choice([256, 512, 1024])
        wave = 132 * percent / 100 * 2048 / threads
        kernels.append(
            {
                "name": "ABCD"[index],
                "process": f"p{index}",
                "stream": 1,
                "launch_us": 150 * index,
                "blocks": max(1, round(wave * rng.uniform(0.2, 2.2))),
                "threads": threads,
                "registers": 22,
                "block_us": rng.randrange(500, 2000),
            }
        )
    return {"sharing": "mps", "processes": processes, "kernels": kernels}


def green(rng: random.Random) -> Fields:
    """One to four green contexts. At times the last process has the SMs that are left."""
    count = rng.randint(1, 4)
    processes: list[Fields] = [
        {"name": f"p{index}", "green_sms": rng.randint(1, 120 // count // 8 * 8)}
        for index in range(count)
    ]
    if count > 1 and rng.random() < 0.25:
        del processes[-1]["green_sms"]
    kernels = [
        kernel(rng, "ABCD"[index]) | {"process": f"p{index}", "launch_us": 40 * index}
        for index in range(count)
    ]
    return {"processes": processes, "kernels": kernels}


def clustered(rng: random.Random) -> Fields:
    return {"kernels": [in_clusters(rng, kernel(rng, "A"))]}


def clustered_streams(rng: random.Random) -> Fields:
    scenario = streams(rng)
    in_clusters(rng, rng.choice(scenario["kernels"]))
    return scenario


def in_clusters(rng: random.Random, fields: Fields) -> Fields:
    fields["cluster"] = rng.choice(CLUSTERS)
    fields["blocks"] -= fields["blocks"] % fields["cluster"]
    if isinstance(fields["block_us"], list):
        del fields["block_us"][fields["blocks"] :]
    return fields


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


MIXES: dict[str, list[Callable[[random.Random], Fields]]] = {
    "mixed": [single, streams, streams] * 2 + [single, streams, sliced, mps],
    "competing": [competing],
    "green": [green],
    "clusters": [clustered, clustered, clustered, clustered_streams],
}

if __name__ == "__main__":
    main()
