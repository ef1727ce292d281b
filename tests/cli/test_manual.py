"""Runs the examples in the manual and in --help, on made-up files with the names they use."""

import os
import re
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COUNT = 60


def write_examples(folder):
    def write(name, /, **columns):
        table = pd.DataFrame(columns)
        (table.to_parquet if name.endswith("parquet") else table.to_csv)(folder / name, index=False)

    random = np.random.default_rng(1)
    ids, people = np.arange(1, COUNT + 1), random.integers(5, 60, COUNT)
    lon, lat = random.normal([[0], [51.5]], 0.1, (2, COUNT))
    minutes = squareform(pdist(np.column_stack([lon, lat]))) * 300
    first, second = np.meshgrid(ids, ids, indexing="ij")
    first, second = first.ravel(), second.ravel()
    names = ["Wuhan", "Piccadilly Circus", *map(str, ids[2:] + 100)]
    zones = {"id": ids, "name": names, "lon": lon, "lat": lat, "area_km2": 1, "borough": ids % 3}
    for name in ("zones.csv", "2040.csv", "tracts.csv", "nodes.csv", "places.csv", "stations.csv"):
        write(name, **zones, population=people, metro=ids % 6)
    for name in ("matrix.parquet", "today.parquet", "buses.parquet"):
        write(name, from_id=first, to_id=second, travel_time=minutes.ravel().round())
    for name in ("today.csv", "new.csv", "links.csv"):
        write(name, u=[*ids[1:], *ids[:-1]], v=[*ids[:-1], *ids[1:]], minutes=2)
    write("metros.csv", metro=range(6), city=range(6), gdp=people[:6], patents=people[6:12], area=9)
    write("cities.csv", city=range(6), gdp=people[:6], area=9)
    write("flows.csv", origin=first, destination=second, flow=9000 // (1 + minutes.ravel()))
    write("cases.csv", id=ids, cases=people)
    write("taps.csv", origin=first, destination=second, timestamp="2014-01-20 08:15")
    write(
        "visits.csv",
        user=random.integers(0, 400, 900),
        place=random.choice(ids, 900),
    )
    for name in ("bristol.csv", "cardiff.csv", "glasgow.csv"):
        write(name, u=random.integers(0, 60, 150), v=random.integers(0, 60, 150))
    np.save(folder / "distances.npy", minutes)
    with h5py.File(folder / "skims.omx", "w") as file:
        file["data/IVT"] = file["data/WAIT"] = 50 * minutes
    grid = "ncols 4\nnrows 4\nxllcorner 0\nyllcorner 51\ncellsize 0.01\n" + "5 " * 16
    (folder / "people.asc").write_text(grid)
    words = ["gdal_translate", "-q", "-a_srs", "EPSG:4326", "people.asc", "people.tif"]
    subprocess.run(words, cwd=folder, check=True)


@pytest.fixture
def run(cityties):
    write_examples(cityties.folder)
    path = f"{cityties.program.parent}:{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "PYTHONPATH": str(ROOT / "build/python")}
    environment["US"] = str(ROOT.parent / "shared/data/cities/us-metros")

    def run_words(*words):
        done = subprocess.run(
            words, cwd=cityties.folder, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{words[-1]}\n{done.stderr}"
        return done.stdout

    return run_words


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def commands_in(text):
    return re.findall(r"^\s*(cityties .*)", text.replace("\\\n", " "), re.MULTILINE)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if "cityties " in "".join(blocks(page, "sh"))],
    ids=lambda page: page.name,
)
def test_commands_in_the_manual(run, page):
    for command in commands_in("".join(blocks(page, "sh"))):
        if "$US" in command and not (ROOT.parent / "shared/data").is_dir():
            pytest.skip("../shared/data is absent")
        assert run("bash", "-c", command)


def test_python_programs_in_the_manual(run):
    programs = [block for page in PAGES for block in blocks(page, "python")]
    assert programs
    start = "import pandas as pd\nzones = pd.read_csv('zones.csv')\n"
    start += "travel_times = pd.read_parquet('matrix.parquet')\n"
    run(sys.executable, "-c", start + "\n".join(programs))


def test_cpp_programs_in_the_manual(run, cityties):
    """The build makes a program of each example."""
    assert sum(len(blocks(page, "cpp")) for page in PAGES) == 3
    city, road, engine = (run(cityties.program.with_name(f"manual_example_{n}")) for n in (1, 2, 3))
    expected = cityties.total("--zones zones.csv --times matrix.parquet --budget 1h")
    assert float(city.split()[0]) == float(engine) == pytest.approx(expected, rel=1e-5)
    assert (cityties.folder / "bus-plan/groups.csv").exists()
    np.save(cityties.folder / "road.npy", 2 * np.abs(np.subtract(*np.indices((COUNT, COUNT)))))
    expected = cityties.total("--zones zones.csv --times road.npy --time-unit min --budget 1h")
    assert float(road) == pytest.approx(expected, rel=1e-5)


def test_examples_in_the_help(run):
    names = re.findall(r"^  ([a-z]+)  ", run("cityties", "--help"), re.MULTILINE)
    assert len(names) == 11
    run(
        "bash",
        "-c",
        "cityties ties --zones tracts.csv --city-column metro --speed v2 --budget 1h -o first",
    )
    for name in names:
        examples = commands_in(run("cityties", name, "--help").partition("Example")[2])
        assert examples
        for example in examples:
            run("bash", "-c", example.replace("out/curve.csv", "first/curve.csv"))
