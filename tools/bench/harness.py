"""Runs a job's contestants as separate processes, checks that they agree, then compares them."""

import json
import math
import multiprocessing
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
CITIES = SHARED / "data/cities"
SCRATCH = ROOT / "build/bench"

type Words = Sequence[str | Path | float]


@dataclass
class Measure:
    seconds: float
    megabytes: float
    report: dict[str, Any]


@dataclass
class Peer:
    """A process that prints JSON with its own `seconds` and the answer."""

    name: str
    command: Words
    target: str = ""
    tolerance: float = 0


def first_total(summary: dict[str, Any]) -> dict[str, float]:
    return {"total_ties": summary["budgets"][0]["total_ties"]}


def picking(*keys: str) -> Callable[[dict[str, Any]], dict[str, Any]]:
    return lambda summary: {key: summary[key] for key in keys}


@dataclass
class Contest:
    """`arguments` are ours. `answer` picks from our summary what the peers must also report.

    A job with no peer may check itself through `arguments`, and be timed on `timed_arguments`.
    """

    arguments: Words
    peers: list[Peer]
    tolerance: float = 1e-9
    answer: Callable[[dict[str, Any]], dict[str, Any]] = first_total
    timed_arguments: Words = ()


def python(script: Path | str, *arguments: str | Path | float) -> Words:
    return [sys.executable, script, *arguments]


def peer_command(module: str, *arguments: str | Path | float) -> Words:
    return python("-m", f"bench.peers.{module}", *arguments)


def shared_peer(*arguments: str | Path | float) -> Words:
    return python("-m", "bench.peers.shared", SHARED / "peers.py", *arguments)


def generated(name: str, write: Callable[[Path], None]) -> Path:
    """An input that is written once, in another process so that this one stays small."""
    path = SCRATCH / name
    if not path.exists():
        SCRATCH.mkdir(parents=True, exist_ok=True)
        print(f"Generating {name}", file=sys.stderr)
        unfinished = path.with_name(f"unfinished-{name}")
        writer = multiprocessing.get_context("spawn").Process(target=write, args=(unfinished,))
        writer.start()
        writer.join()
        if writer.exitcode != 0:
            sys.exit(f"{name} could not be generated")
        unfinished.rename(path)
    return path


def read_report(output: bytes) -> dict[str, Any]:
    """Some peers' libraries print before the JSON, or after it."""
    text = output.decode()
    report: dict[str, Any] = json.JSONDecoder().raw_decode(text, text.index("{"))[0]
    return report


def measure(command: Words) -> Measure:
    # A BLAS that is pinned to an older processor would slow the peers down.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("OPENBLAS_")}
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        words = [str(word) for word in command]
        process = subprocess.Popen(words, stdout=output, stderr=errors, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode != 0:
            sys.exit(f"{' '.join(words)} failed:\n{errors.read().decode()}")
        return Measure(seconds, usage.ru_maxrss * 1024 / 1e6, read_report(output.read()))


def agree(ours: Any, theirs: Any, tolerance: float) -> bool:
    if isinstance(ours, list):
        pairs = zip(ours, theirs, strict=True)
        return all(agree(one, other, tolerance) for one, other in pairs)
    return math.isclose(ours, theirs, rel_tol=tolerance)


def median_seconds(command: Words, first: Measure, timed: Callable[[Measure], float]) -> float:
    """Of as many runs as fit in 4 seconds, up to 7. A longer first run stands alone."""
    runs = [measure(command) for _ in range(min(7, int(4 / first.seconds)))]
    return statistics.median(map(timed, runs or [first]))


def our_command(arguments: Words) -> Words:
    output = SCRATCH / ("matrix.npy" if arguments[0] == "matrix" else "out")
    options = ["--device", "cpu", "--json", "-o", str(output)]
    return [ROOT / "build/bin/cityties", *arguments, *options]


def run_contest(name: str, contest: Contest) -> None:
    command = our_command(contest.arguments)
    ours = measure(command)
    firsts = [measure(peer.command) for peer in contest.peers]
    for peer, first in zip(contest.peers, firsts, strict=True):
        for key, value in contest.answer(ours.report).items():
            if not agree(value, first.report[key], max(contest.tolerance, peer.tolerance)):
                sys.exit(f"{name}: {key} is {value}, but {peer.name} says {first.report[key]}")

    if contest.timed_arguments:
        command = our_command(contest.timed_arguments)
        ours = measure(command)
    seconds = median_seconds(command, ours, lambda run: run.seconds)
    in_python = peer_command("package", "run", *map(str, command[1:]))
    called = median_seconds(in_python, measure(in_python), lambda run: run.report["seconds"])
    print(f"{name:24}{'cityties':10}{seconds:8.3f} s{ours.megabytes:7.0f} MB", end="")
    print(f"{'':11}from Python {called:.3f} s", flush=True)
    for peer, first in zip(contest.peers, firsts, strict=True):
        theirs = median_seconds(peer.command, first, lambda run: run.report["seconds"])
        figures = f"{theirs:8.3f} s{first.megabytes:7.0f} MB{theirs / seconds:7.1f}x"
        print(f"{'':24}{peer.name:10}{figures}{theirs / called:15.1f}x   {peer.target}", flush=True)
