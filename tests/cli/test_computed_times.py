import os
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest
from pytest import approx

# At 6 km/h these are 0, 10 and 30 minutes from a.
STREET = "id,population,x,y,area_km2\na,2,0,0,0\nb,1,1000,0,0\nc,3,3000,0,0\n"
LINKS = "from,to,minutes\na,b,10\nb,a,10\na,c,10\nc,b,5\nb,c,30\n"


def times_of(cityties, *arguments):
    cityties.summary("matrix --zones zones.csv --write times -o times.npy", *arguments)
    return np.load(cityties.folder / "times.npy").tolist()


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("x,y\n0,0\n1000,0\n3000,0\n", ""),
        ("Easting;Northing\n530000,5;0\n531000,5;0\n533000,5;0\n", ""),
        ("x,y\n0.5,0\n1.5,0\n3.5,0\n", "--coordinate-unit km"),
        ("e,n,lon,lat\n0,0,0,0\n1000,0,0,0\n3000,0,0,0\n", "--x-column e --y-column n"),
        ("x,y,lon,lat\n0,0,0,0\n0,0,0,0.00899\n0,0,0,0.026975\n", ""),
    ],
)
def test_coordinates(cityties, content, options):
    cityties.write("zones.csv", content)
    assert times_of(cityties, "--speed 6km/h", options)[0] == [0, 10, 30]


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        ("pop\n1\n", "--speed v2", "has no coordinates"),
        ("pop,lon,lat\n1,35.7,139.7\n", "--speed v2", "look swapped"),
        ("pop,lon,lat\n1,530000,180000\n", "--speed v2", "call the columns x and y"),
        ("pop,lon,lat\n1,1,1\n1,,1\n", "--speed v2", "row 3, column 'lon' is blank"),
        ("pop,x,y\n1,-0.1,51.5\n", "--speed v2", "--coordinate-unit"),
        ("pop,x,y\n1,0,0\n", "--speed v2 --residents", "--area-column"),
        ("pop,x,y\n1,0,0\n", "--speed 40", "--speed: '40' is not a speed"),
        ("pop,x,y\n1,0,0\n", "", "exactly one source"),
        ("pop,x,y\n1,0,0\n", "--speed v2 --times times.csv", "exactly one source"),
        ("pop,x,y\n1,0,0\n", "--times times.csv --residents", "Drop --residents"),
        ("pop,x,y,km2\n9e7,0,0,1\n", "--speed v2 --residents --memory 1GB", "about 16.2 GB"),
    ],
)
def test_faults_are_named(cityties, content, options, words):
    cityties.write("zones.csv", content)
    assert words in cityties.refusal("ties --zones zones.csv --budget 1h -o out", options)


def test_zones_are_the_nodes_with_their_ids(cityties):
    cityties.write("links.csv", LINKS)
    assert times_of(cityties, "--network links.csv") == [[0, 10, 10], [10, 0, 20], [15, 5, 0]]
    cityties.write("links.csv", LINKS.replace("c,", "d,"))
    assert "'c' is not among" in cityties.refusal(
        "ties --zones zones.csv --network links.csv --budget 1h"
    )


def test_zones_walk_to_an_osmnx_export(cityties):
    cityties.write("zones.csv", "pop,lon,lat\n1,0,0.00899\n1,0.1,0\n")
    cityties.write("nodes.csv", "osmid,y,x\n2,0,0\n1,0,0.1\n3,0.009,0\n")
    cityties.write("links.csv", "u,v,key,length,travel_time\n2,1,0,5,60\n1,2,0,5,120\n3,1,0,5,1\n")
    network = "--network links.csv --nodes nodes.csv"
    assert times_of(cityties, network, "--time-unit s") == [[0, 16], [17, 0]]

    run = f"ties --zones zones.csv --budget 1h {network}"
    assert "OSMnx writes seconds" in cityties.refusal(run)
    cityties.write("zones.csv", "id,pop,lon,lat\n1,1,0,0.00899\n2,1,0.1,0\n")
    assert "--attach walk" in cityties.refusal(run, "--time-unit s")
    assert times_of(cityties, network, "--time-unit s --attach walk") == [[0, 16], [17, 0]]
    cityties.write("nodes.csv", "osmid,y,x\n2,0,0\n1,0,0.1\n")
    assert "the id '3' is not among the nodes" in cityties.refusal(run, "--time-unit s")


def test_a_city_far_from_its_network_is_refused(cityties):
    cityties.write("zones.csv", "pop,lon,lat\n1,-30,-51\n")
    cityties.write("nodes.csv", "id,lon,lat\na,-51,-30\nb,-51,-30.01\nc,-51,-30.02\n")
    cityties.write("links.csv", LINKS)
    message = cityties.refusal(
        "ties --zones zones.csv --network links.csv --nodes nodes.csv --budget 1h"
    )
    assert "swapped" in message


def test_residents_of_zones_with_no_area_count_as_their_zones(cityties):
    cityties.write("zones.csv", STREET)
    run = "--zones zones.csv --speed 6km/h --budget 20min"
    cityties.total(run, "-o zones")
    cityties.total(run, "--residents -o residents")
    for column in ("population", "reachable", "outgoing", "incoming"):
        expected = cityties.column("zones/zones.csv", column)
        assert cityties.column("residents/zones.csv", column) == approx(expected)
    cityties.summary("matrix", run, "--residents --write ranks -o ranks.csv")
    assert [row["id"] for row in cityties.rows("ranks.csv")][:3] == ["a:1", "a:2", "b:1"]


@pytest.mark.parametrize(
    "source", ["--speed 6km/h", "--times times.npy --time-unit min", "--network links.csv"]
)
def test_each_city_is_counted_alone(cityties, source):
    cityties.write(
        "zones.csv",
        "id,pop,x,y,town\na,2,0,0,=Z\nskip,,,,\nd,5,0,0,Y\nb,1,1000,0,=Z\ne,7,0,0,\n",
    )
    cityties.write("links.csv", "from,to,minutes\na,b,10\nb,a,10\na,d,0\nd,a,0\n")
    east = np.array([0, 0, 0, 10, 0])
    np.save(cityties.folder / "times.npy", abs(east - east[:, None]))
    run = "ties --zones zones.csv --city-column town --budget 10min --curve 5min:10min:5min -o out"
    summary = cityties.summary(run, source)
    assert (summary["zones"], summary["population"], summary["skipped_rows"]) == (3, 8, 2)
    curves = [(row["city"], row["population"]) for row in cityties.rows("out/curve.csv")]
    assert curves == [("'=Z", "3")] * 2 + [("Y", "5")] * 2
    assert cityties.column("out/curve.csv", "total_ties") == approx([1, 2.5, 77 / 12, 77 / 12])
    assert [row["id"] for row in cityties.rows("out/zones.csv")] == ["a", "d", "b"]


@pytest.mark.parametrize(
    ("name", "total"), [("oa_2011.csv.gz", 123414793.42), ("lsoa_2011.csv", 123419039.02)]
)
def test_london_and_birmingham(cityties, cities, name, total):
    zones = cities / "london-birmingham-zones" / name
    assert cityties.total("--speed v2 --budget 1h --zones", zones) == approx(total, rel=1e-6)


def test_porto_alegre(cityties, cities):
    folder = cities / "porto-alegre"
    files = ("--zones", folder / "poa_hexgrid.csv", "--nodes", folder / "nodes.csv.gz")
    total = cityties.total(*files, "--budget 15min --network", folder / "links.csv.gz")
    assert total == approx(10458713.0, rel=1e-6)


def test_us_metros(cityties, cities):
    run = "ties --city-column cbsa_2013 --speed 40km/h --curve 5min:6h:1min -o out --zones"
    assert len(cityties.summary(run, cities / "us-metros/tracts_2010.csv.gz")["cities"]) == 388
    curves = {(row["city"], row["budget_min"]): row for row in cityties.rows("out/curve.csv")}
    assert len(curves) == 388 * 356  # 381 in the states, and 7 in Puerto Rico
    assert float(curves["10420", "60"]["total_ties"]) == approx(9134826.045, rel=1e-6)


@pytest.fixture
def long_run(cityties):
    cityties.write("zones.csv", "pop,x,y,km2\n20000,0,0,20\n10000.5,3000,0,10\n")
    return "ties --zones zones.csv --residents --speed v2 --budget 30min,1h --curve 1min:2h:1min"


def results(folder):
    return [(folder / name).read_bytes() for name in ("zones.csv", "curve.csv")]


def test_a_killed_run_resumes(cityties, long_run):
    words = cityties.words([long_run, "--threads 1 --checkpoint-every 0s -o killed"])
    with subprocess.Popen(words, cwd=cityties.folder) as process:
        while not list(cityties.folder.glob("killed/checkpoint-" + "?" * 16)):
            assert process.poll() is None
            time.sleep(0.005)
        process.send_signal(signal.SIGKILL)
    assert "Resuming" not in cityties.run(long_run, "--seed 2 -o killed").stderr
    assert "Resuming" in cityties.run(long_run, "-o killed").stderr
    cityties.summary(long_run, "-o whole")
    assert results(cityties.folder / "killed") == results(cityties.folder / "whole")
    assert not list(cityties.folder.glob("killed/checkpoint-" + "?" * 16))


def mpirun(cityties, processes, *arguments):
    if shutil.which("mpirun") is None:
        pytest.skip("there is no mpirun")
    launcher = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", str(processes)]
    local_only = {"OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,sm"}
    return subprocess.run(
        [*launcher, *cityties.words(arguments)],
        cwd=cityties.folder,
        env=os.environ | local_only,
        capture_output=True,
        text=True,
        timeout=120,
    )


@pytest.mark.parametrize("processes", [2, 3])
def test_mpi_gives_the_same_bytes(cityties, long_run, processes):
    done = mpirun(cityties, processes, long_run, "--checkpoint-every 0s --json -o shared")
    assert done.returncode == 0, done.stderr
    assert done.stdout.count(f'"processes": {processes}') == 1
    cityties.summary(long_run, "-o alone")
    assert results(cityties.folder / "shared") == results(cityties.folder / "alone")


def test_a_refusal_on_one_rank_stops_them_all(cityties, long_run):
    done = mpirun(cityties, 2, long_run, "-o .")
    assert done.returncode == 2
    assert "would change the input" in done.stderr


def test_runs_without_mpi_do_not_load_it(cityties):
    libraries = subprocess.run(["ldd", cityties.program], capture_output=True, text=True).stdout
    assert "libarrow" in libraries
    assert not any(name in libraries for name in ("libmpi", "libcuda", "libcublas"))


def test_processes_with_different_jobs_are_refused_unless_each_runs_alone(cityties):
    job = "simulate --people 20 --speed v2 --budget 1h --replicates 2"

    def launch(option):
        second = [": -n 1", cityties.program, job, option, "--seed 2 -o second"]
        return mpirun(cityties, 1, job, option, "-o first", *second)

    done = launch("")
    assert (done.returncode, "different jobs" in done.stderr) == (2, True)
    assert launch("--alone").returncode == 0
    assert cityties.rows("first/people.csv") != cityties.rows("second/people.csv")


def test_a_slurm_step_gives_the_limits_and_may_be_left(cityties):
    step = os.environ | {"SLURM_STEP_NUM_TASKS": "4", "SLURM_CPUS_ON_NODE": "1"}
    run = "ties --zones zones.csv --times times.csv --budget 15min --alone --json"
    assert '"threads": 1,' in cityties.run(run, env=step).stdout
    cityties.write("zones.csv", "pop,x,y,km2\n9e6,0,0,1\n")
    crowd = "ties --zones zones.csv --speed v2 --residents --budget 1h --alone"
    assert "limit is 105 MB" in cityties.run(crowd, env=step | {"SLURM_MEM_PER_NODE": "100"}).stderr


@pytest.mark.parametrize("speed", ["12,5km/h", "4,5", "7,25mph"])
def test_a_decimal_comma_in_a_speed_is_not_taken_for_a_list(cityties, speed):
    cityties.write("zones.csv", STREET)
    message = cityties.refusal("ties --zones zones.csv --budget 1h --speed", speed)
    assert speed.replace(",", ".") in message
