"""The installed `cityties` command. It stands apart so as not to import NumPy on the way."""

import os
import sys
from pathlib import Path


def main() -> None:
    program = Path(__file__).with_name("cityties") / "bin/cityties"
    os.execv(program, [str(program), *sys.argv[1:]])
