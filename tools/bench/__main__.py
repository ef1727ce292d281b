"""Times our whole process, outputs written, against the seconds that each peer reports."""

import argparse

from bench import computed, scenarios, stored, surrogates
from bench.harness import run_contest

JOBS = stored.JOBS | computed.JOBS | scenarios.JOBS | surrogates.JOBS


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("jobs", nargs="*", choices=JOBS, metavar="JOB", help=", ".join(JOBS))
    for name in parser.parse_args().jobs or JOBS:
        run_contest(name, JOBS[name]())


if __name__ == "__main__":
    main()
