"""The yardstick: uneven blocks on a GPU's slots, as one would write it in SimPy.

Usage: simpy_model.py BLOCKS SMS BLOCKS_PER_SM MIN_US MAX_US. Prints the total in microseconds.
"""

import random
import sys
from collections.abc import Generator
from typing import Any

import simpy

Steps = Generator[simpy.Event, Any, None]


def simulate(blocks: int, sms: int, per_sm: int, min_us: float, max_us: float) -> float:
    env = simpy.Environment()
    free_slots = simpy.Store(env)
    free_slots.items.extend(sm for _ in range(per_sm) for sm in range(sms))
    times = random.Random(1)
    runs: list[tuple[int, float, float]] = []

    def block(sm: int) -> Steps:
        start_us = env.now
        yield env.timeout(times.uniform(min_us, max_us))
        runs.append((sm, start_us, env.now))
        yield free_slots.put(sm)

    def dispatcher() -> Steps:
        for _ in range(blocks):
            sm = yield free_slots.get()
            env.process(block(sm))

    env.process(dispatcher())
    env.run()
    return runs[-1][2]


if __name__ == "__main__":
    blocks, sms, per_sm = map(int, sys.argv[1:4])
    min_us, max_us = map(float, sys.argv[4:6])
    print(simulate(blocks, sms, per_sm, min_us, max_us))
