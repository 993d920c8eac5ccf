"""Times `blockwave exec` as a whole process, with every check on, against C and Numba.

Usage: programs.py PATH_TO_BLOCKWAVE. Exits with 1 if a target is missed. Times are CPU times.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from native import Check, Measurement, measure_once, report

HERE = Path(__file__).parent
ROOT = HERE.parent
WIDTH = 256
PRODUCTS = 3
REPEATS = 7
LIMIT_SECONDS = 20
LIMIT_BYTES = 2 * 2**30


def main(blockwave: str) -> int:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        speed = [*product_checks(blockwave, folder), host_check(blockwave, folder)]
    return report([*speed, *limit_checks(blockwave)])


def product_checks(blockwave: str, folder: Path) -> list[Check]:
    source = ROOT / "assets/programs/matmul.cu"
    ours = fastest([blockwave, "exec", str(source), "--all", "--json", "--", str(WIDTH)])
    in_c = fastest([compiled("products", folder), str(WIDTH)])
    numba = measure_once([sys.executable, str(HERE / "numba_product.py")], "")
    numba_seconds = float(numba.output) * PRODUCTS * WIDTH**3
    figure = f"{numba_seconds:.0f} s: {numba_seconds / ours.cpu_seconds:.0f}x ours"
    return [
        against_c(f"matmul.cu {WIDTH}, against C", ours, in_c, 10),
        Check("Numba's simulator, scaled to that size", figure, "", True),
    ]


def host_check(blockwave: str, folder: Path) -> Check:
    source = shutil.copy(HERE / "programs/host_loop.c", folder / "host_loop.cu")
    ours = fastest([blockwave, "exec", str(source), "--all", "--json"])
    return against_c("A host loop, against C", ours, fastest([compiled("host_loop", folder)]), 30)


def against_c(name: str, ours: Measurement, in_c: Measurement, most: int) -> Check:
    ratio = ours.cpu_seconds / in_c.cpu_seconds
    times = f"{ours.cpu_seconds * 1000:.0f} ms against {in_c.cpu_seconds * 1000:.0f} ms"
    is_right = json.loads(ours.output)["stdout"] == in_c.output
    return Check(name, f"{times}: {ratio:.1f}x", f"at most {most}x", is_right and ratio <= most)


def limit_checks(blockwave: str) -> list[Check]:
    """Programs that would never end, or would fill any memory."""
    folders = [ROOT / "crates/runtime/tests/machine/limits", HERE / "programs"]
    checks = []
    for source in sorted(path for folder in folders for path in folder.glob("*.cu")):
        run = measure_once([blockwave, "exec", str(source), "--gpu", "h100-sxm", "--json"], "")
        figure = f"{run.cpu_seconds:.1f} s, {run.peak_bytes / 2**20:.0f} MiB"
        is_met = run.cpu_seconds < LIMIT_SECONDS and run.peak_bytes < LIMIT_BYTES
        is_met &= run.status == 0
        checks.append(Check(f"Ending {source.name}", figure, "under 20 s and 2 GiB", is_met))
    return checks


def compiled(name: str, folder: Path) -> str:
    binary = str(folder / name)
    subprocess.run(["cc", "-O2", "-o", binary, HERE / f"programs/{name}.c"], check=True)
    return binary


def fastest(command: list[str]) -> Measurement:
    runs = (measure_once(command, "") for _ in range(REPEATS))
    return min(runs, key=lambda it: it.cpu_seconds)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
