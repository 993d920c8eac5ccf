"""Times the import of a huge profiler's trace, which is made from the one that ships with the page.

Usage: traces.py PATH_TO_BLOCKWAVE. Exits with 1 if a target is missed.
The trace stays in target/huge-trace.json, for the browser's benchmark.
"""

import gzip
import json
import sys
from pathlib import Path

from native import Check, measure, report

ROOT = Path(__file__).parent.parent
LAUNCHES = 100_000
KERNELS = 500
NAME_BYTES = 1550


def write_trace(path: Path) -> None:
    """Each launch has its call and a long name, as PyTorch writes them."""
    real = json.loads(
        gzip.decompress((ROOT / "assets/traces/encoder.pt.trace.json.gz").read_bytes())
    )
    kernels = [event for event in real["traceEvents"] if event.get("cat") == "kernel"]
    with path.open("w") as file:
        file.write(f'{{"deviceProperties": {json.dumps(real["deviceProperties"])},')
        file.write('"traceEvents": [\n')
        for index in range(LAUNCHES):
            kernel = kernels[index % KERNELS % len(kernels)]
            name = (
                f"void step{index % KERNELS}<{'at::native::Op<float>, ' * (NAME_BYTES // 23)}1>()"
            )
            args = {**kernel["args"], "correlation": index}
            call = {"cat": "cuda_runtime", "name": "cudaLaunchKernel", "ts": 50 * index, "dur": 5}
            launch = {**kernel, "name": name, "ts": 50 * index + 8, "dur": 30, "args": args}
            file.write(json.dumps({**call, "args": {"correlation": index}}) + ",\n")
            file.write(json.dumps(launch) + ",\n")
        file.write("{}]}\n")


def main(blockwave: str) -> int:
    plain = ROOT / "target/huge-trace.json"
    packed = plain.with_suffix(".json.gz")
    write_trace(plain)
    with plain.open("rb") as source, gzip.open(packed, "wb", compresslevel=1) as sink:
        sink.writelines(source)
    print(f"{LAUNCHES:,} launches in {plain.stat().st_size / 1e6:.0f} MB")
    checks = []
    for command, path in [("trace", plain), ("trace", packed), ("import", plain)]:
        run = measure([blockwave, command, str(path), "--json"], "", 1)
        figure = f"{run.seconds:.1f} s, {run.peak_bytes / 2**20:.0f} MiB"
        is_met = run.status == 0 and run.seconds < 10 and run.peak_bytes < 2**30
        checks.append(
            Check(f"{command} {path.name} --json", figure, "under 10 s and 1 GiB", is_met)
        )
    return report(checks)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
