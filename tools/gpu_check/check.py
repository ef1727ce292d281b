"""Checks and times every CUDA kernel on this machine's GPU, and prints one table."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import torch
from gpu_jobs import JOBS, Case, Job
from numpy.typing import NDArray

HERE = Path(__file__).resolve().parent
# cuBLAS is not in the bundle. The toolkit has it, and so do the packages that come with PyTorch.
CUBLAS = [
    *Path(torch.__file__).parents[1].glob("nvidia/**/libcublas.so.13"),
    *Path("/usr/local").glob("cuda*/lib64/libcublas.so.13"),
]
LIBRARIES = [HERE / "lib", *(path.parent for path in CUBLAS), os.environ.get("LD_LIBRARY_PATH", "")]
ENVIRONMENT = os.environ | {
    "CITYTIES_REQUIRE_GPU": "1",
    "LD_LIBRARY_PATH": ":".join(map(str, LIBRARIES)).rstrip(":"),
}

type Row = tuple[str, bool, str]


def run_tests(name: str, command: list[str], tests: str) -> Row:
    command = [*command, str(HERE / "bin/engine_tests"), f"--gtest_filter={tests}"]
    try:
        done = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, timeout=45)
    except subprocess.TimeoutExpired:
        return name, False, "not finished within 45 seconds"
    if done.returncode != 0:
        print(done.stdout[-3000:], done.stderr[-1000:], file=sys.stderr)
    return name, done.returncode == 0, f"{done.stdout.count('[       OK ]')} tests passed"


def test_rows() -> Iterator[Row]:
    yield run_tests("tests", [], "*/gpu")
    sanitizer = shutil.which("compute-sanitizer", path=f"{os.environ['PATH']}:/usr/local/cuda/bin")
    for tool in ("memcheck", "racecheck", "synccheck"):
        if sanitizer is None:
            yield tool, False, "compute-sanitizer was not found"
        else:
            command = [sanitizer, "--tool", tool, "--error-exitcode", "1"]
            yield run_tests(tool, command, "*/gpu:-*Long*")


def time_peer(peer: Callable[[], torch.Tensor]) -> tuple[float, torch.Tensor]:
    """The second of two runs, so that compiling and allocating are left out."""
    peer().cpu()
    start = time.perf_counter()
    answer = peer().cpu()
    return time.perf_counter() - start, answer


def run_ours(name: str, device: str, case: Case) -> tuple[float, NDArray[np.float64]]:
    """The seconds and the answer."""
    with tempfile.TemporaryDirectory() as folder:
        case.numbers.astype(np.float64).tofile(f"{folder}/input")
        command = [str(HERE / "bin/gpu_bench"), name, device, folder]
        done = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, check=True)
        return json.loads(done.stdout)["seconds"], np.fromfile(f"{folder}/answer")


def benchmark_row(job: Job, device: str, scale: float) -> Row:
    case = job.prepare(max(50, int(job.size * scale)), "cuda" if device == "gpu" else "cpu")
    try:
        seconds, ours = run_ours(job.name, device, case)
        on_cpu = None if case.peers else run_ours(job.name, "cpu", case)
    except subprocess.CalledProcessError as error:
        return job.name, False, error.stderr.strip()

    speed = f"{seconds * 1e3:.1f} ms, {case.work / seconds / 1e9:.4g} G {job.unit}/s"
    if on_cpu is not None:
        if not np.allclose(ours, on_cpu[1], rtol=job.tolerance, atol=0):
            return job.name, False, "the answer differs from the CPU's"
        return job.name, True, f"{speed}, {on_cpu[0] / seconds:.1f}x the CPU"
    times = {}
    for name, peer in case.peers.items():
        try:
            times[name], answer = time_peer(peer)
        except RuntimeError as error:
            print(f"{job.name}: the {name} peer failed: {error!s:.300}", file=sys.stderr)
            continue
        if not np.allclose(ours, answer.numpy(), rtol=job.tolerance, atol=0):
            return job.name, False, f"the answer differs from the {name} peer's"
    if not times:
        return job.name, False, "no peer ran"
    best = min(times, key=times.__getitem__)
    ratio = times[best] / seconds
    return job.name, True, f"{speed}, {ratio:.1f}x PyTorch ({best}); target {job.target}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only these benchmarks, and no tests")
    parser.add_argument("--device", choices=["gpu", "cpu"], default="gpu")
    parser.add_argument("--scale", type=float, default=1, help="shrinks each benchmark")
    arguments = parser.parse_args()

    if arguments.device == "gpu":
        print(torch.cuda.get_device_name(), "with PyTorch", torch.__version__)
    rows = [] if arguments.names or arguments.device == "cpu" else list(test_rows())
    for job in JOBS:
        if job.name in arguments.names or not arguments.names:
            rows.append(benchmark_row(job, arguments.device, arguments.scale))
            print(job.name, "done", file=sys.stderr)
            torch.cuda.empty_cache()
    for name, passed, details in rows:
        print(f"{name:18}{'ok' if passed else 'FAILED':8}{details}")
    return 0 if all(passed for _, passed, _ in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
