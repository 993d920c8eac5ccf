"""The naive matrix product in Numba's CUDA simulator. Prints its CPU seconds for each iteration."""

import os
import time

os.environ["NUMBA_ENABLE_CUDASIM"] = "1"

import numpy as np
from numba import cuda

WIDTH = 64
TILE = 16


@cuda.jit
def along_rows(a: np.ndarray, b: np.ndarray, c: np.ndarray, n: int) -> None:
    col, row = cuda.grid(2)
    total = 0.0
    for k in range(n):
        total += a[row * n + k] * b[k * n + col]
    c[row * n + col] = total


def main() -> None:
    indices = np.arange(WIDTH * WIDTH)
    a, b = ((indices % 5 - 1).astype(np.float32), (indices % 7 - 2).astype(np.float32))
    c = np.zeros_like(a)
    start = time.process_time()
    along_rows[(WIDTH // TILE, WIDTH // TILE), (TILE, TILE)](a, b, c, WIDTH)
    seconds = time.process_time() - start
    assert np.array_equal(c, (a.reshape(WIDTH, -1) @ b.reshape(WIDTH, -1)).ravel())
    print(seconds / WIDTH**3)


if __name__ == "__main__":
    main()
