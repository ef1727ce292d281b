import csv
import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = Path(os.environ.get("CITYTIES_BUILD", ROOT / "build"), "bin/cityties")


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

    def run_words(self, words):
        subprocess.run(words, cwd=self.folder, check=True, capture_output=True)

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


class Browser:
    """Headless Chromium, with every host name unresolvable."""

    def __init__(self, program):
        self.program = program

    def inspect(self, report, script):
        """Runs the script once the page is drawn. Adds `plots`, and `text` as a reader sees it."""
        probe = f"""<script>
        (async () => {{
          await pageDrawn;
          const plots = [...document.querySelectorAll(".js-plotly-plot")];
          const seen = await (async () => {{ {script} }})();
          return {{ ...seen, plots: plots.length, text: document.body.innerText }};
        }})().catch((error) => ({{ error: error.stack }})).then((seen) => {{
          document.documentElement.textContent = `SEEN${{JSON.stringify(seen)}}SEEN`;
        }});
        </script>"""
        page = report.with_name("probed.html")
        page.write_text(report.read_text() + probe)
        options = ["--headless", "--no-sandbox", "--host-resolver-rules=MAP * ~NOTFOUND"]
        options += [f"--user-data-dir={report.parent / 'profile'}", "--window-size=1280,900"]
        options += ["--virtual-time-budget=60000", "--enable-logging=stderr", "--dump-dom"]
        done = subprocess.run(
            [self.program, *options, page.as_uri()], capture_output=True, text=True, timeout=120
        )
        assert "CONSOLE" not in done.stderr, done.stderr
        seen = json.loads(html.unescape(re.search("SEEN(.*)SEEN", done.stdout).group(1)))
        assert "error" not in seen, seen["error"]
        return seen


@pytest.fixture
def browser():
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if program is None:
        pytest.skip("there is no Chromium")
    return Browser(program)


@pytest.fixture
def cityties(tmp_path):
    return Command(tmp_path)


@pytest.fixture
def data():
    folder = ROOT.parent / "shared/data"
    if not folder.is_dir():
        pytest.skip("../shared/data is absent")
    return folder


@pytest.fixture
def cities(data):
    return data / "cities"
