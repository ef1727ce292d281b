"""Times our whole process, outputs written, against the seconds that each peer reports."""

import argparse
import subprocess

from bench import computed, networks, scenarios, sizes, stored, surrogates
from bench.harness import python, run_contest

JOBS = stored.JOBS | computed.JOBS | scenarios.JOBS | surrogates.JOBS | networks.JOBS | sizes.JOBS
NAMES = [*JOBS, "overhead"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("jobs", nargs="*", choices=NAMES, metavar="JOB", help=", ".join(NAMES))
    for name in parser.parse_args().jobs or NAMES:
        if name in JOBS:
            run_contest(name, JOBS[name]())
        else:
            subprocess.run([str(word) for word in python("-m", "bench.overhead")], check=True)


if __name__ == "__main__":
    main()
