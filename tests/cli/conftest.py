import csv
import json
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / "build/bin/cityties"


class Command:
    """Runs cityties in a scratch folder that holds the hand-worked city."""

    program = PROGRAM
    root = ROOT

    def __init__(self, folder):
        self.folder = folder
        self.write("zones.csv", "id,population\na,2\nb,1\nc,3\n")
        self.write(
            "times.csv",
            "from_id,to_id,travel_time\na,a,0\na,b,10\na,c,10\nb,a,10\nb,c,20\nc,b,5\n",
        )

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def words(self, arguments):
        """Strings are split at spaces, and paths are kept whole."""
        words = [PROGRAM]
        for argument in arguments:
            words += argument.split() if isinstance(argument, str) else [str(argument)]
        return words

    def run(self, *arguments, **options):
        return subprocess.run(
            self.words(arguments), cwd=self.folder, capture_output=True, text=True, **options
        )

    def summary(self, *arguments):
        done = self.run(*arguments, "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def total(self, *arguments):
        return self.summary("ties", *arguments)["budgets"][0]["total_ties"]

    def refusal(self, *arguments):
        """The message of a run that must exit with 2 and leave nothing behind."""
        before = sorted(self.folder.rglob("*"))
        done = self.run(*arguments)
        assert (done.returncode, done.stdout) == (2, ""), done.stderr
        assert sorted(self.folder.rglob("*")) == before
        return done.stderr.splitlines()[-1]

    def rows(self, name):
        with (self.folder / name).open(newline="") as file:
            return list(csv.DictReader(file))

    def column(self, name, column):
        return [float(row[column]) for row in self.rows(name)]


@pytest.fixture
def cityties(tmp_path):
    return Command(tmp_path)


@pytest.fixture
def cities():
    folder = ROOT.parent / "shared/data/cities"
    if not folder.is_dir():
        pytest.skip("../shared/data is absent")
    return folder
