"""Jobs past the limits, and runs that go wrong on the way."""

import gzip
import os
import resource
import signal
import subprocess
import time

import numpy as np
import pandas as pd
import pytest

CITY = "--zones zones.csv --times times.csv"
SURROGATE = "simulate --speed v2 --budget 1h"
HUGE = "1000000000000"


def cap_resources():
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
    if "ASAN_OPTIONS" not in os.environ:  # ASan reserves terabytes
        resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))


@pytest.mark.parametrize(
    "arguments",
    [
        f"ties {CITY} --curve 1s:900000h:1s",
        f"ties {CITY} --budget 1e300h",
        f"ties {CITY} --budget 5min --threads 100000",
        "ties --zones crowd.csv --speed v2 --budget 1h --residents",
        f"compare {CITY} --scenario-times times.csv --missing unreachable --budget-prior 1h:9e5h",
        f"{SURROGATE} --people {HUGE}",
        f"{SURROGATE} --people 50 --replicates {HUGE}",
        f"{SURROGATE} --people 50 --layout centres:{HUGE}:3km",
        f"simulate --validate --replicates {HUGE}",
        f"embed --distances ring.csv --steps {HUGE}",
        f"embed --distances ring.csv --dimensions {HUGE}",
        f"embed --flows ring.csv --sweep-dimensions {HUGE}",
        "embed --flows ring.csv --tau nan",
        "embed --distances endless.npy",
        f"locate --visits ring.csv --user-column u --place-column v --sites {HUGE}",
        f"polycentricity --links ring.csv --journeys ring.csv --bootstrap {HUGE}",
        f"polycentricity --links ring.csv --journeys ring.csv --components {HUGE}",
        f"communities ring.csv --draws {HUGE}",
        f"communities ring.csv --sizes {HUGE}",
        "communities ring.csv --draws 10000000 --sizes 90000000",
        "communities ring.csv --draws -1",
    ],
)
def test_a_job_past_a_limit_is_refused_at_once(cityties, arguments):
    cityties.write("crowd.csv", "population,area_km2,x,y\n1e11,1,0,0\n")
    cityties.write("ring.csv", "u,v,flow\n" + "".join(f"{i},{(i + 1) % 12},9\n" for i in range(12)))
    np.save(cityties.folder / "endless.npy", np.zeros((2, 2)))
    header = (cityties.folder / "endless.npy").read_bytes()
    cityties.write(
        "endless.npy", header.replace(b"(2, 2), }" + b" " * 18, b"(9999999999, 9999999999), }")
    )
    threads = "" if "--threads" in arguments else "--threads 2"
    done = cityties.run(arguments, threads, "-o out", preexec_fn=cap_resources)
    assert done.returncode == 2, done.stderr
    assert not (cityties.folder / "out").exists()


def test_files_that_are_cut_short_give_no_result(cityties):
    rows = "from_id,to_id,travel_time\n" + "a,b,10\nb,a,10\nc,a,3\n" * 5000
    cityties.write("cut.csv.gz", gzip.compress(rows.encode())[:-12])
    pd.read_csv(cityties.folder / "times.csv").to_parquet(cityties.folder / "whole.parquet")
    cityties.write("cut.parquet", (cityties.folder / "whole.parquet").read_bytes()[:-40])
    for name in ("cut.csv.gz", "cut.parquet"):
        assert name in cityties.refusal("ties --zones zones.csv --budget 5min -o out --times", name)


def test_a_folder_that_cannot_be_written_is_refused_before_the_work(cityties):
    for folder in ("zones.csv/out", "/proc/out"):
        assert "can be written to" in cityties.refusal(f"ties {CITY} --budget 5min -o", folder)


def test_a_killed_run_leaves_no_result_and_the_next_clears_up(cityties):
    places = np.random.default_rng(1).normal(0, 9000, (20_000, 2))
    pd.DataFrame(places, columns=["x", "y"]).to_csv(cityties.folder / "places.csv")
    words = cityties.words(["matrix --zones places.csv --speed v2 --write times -o out/m.csv"])
    with subprocess.Popen(words, cwd=cityties.folder, stderr=subprocess.DEVNULL) as process:
        while not list(cityties.folder.glob("out/.*partial")):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal.SIGSTOP)
        cityties.summary(f"matrix {CITY} --write times -o out/small.csv")
        assert list(cityties.folder.glob("out/.*partial"))
        process.kill()
    assert not (cityties.folder / "out/m.csv").exists()
    cityties.summary(f"matrix {CITY} --write times -o out/small.csv")
    assert [path.name for path in (cityties.folder / "out").iterdir()] == ["small.csv"]
