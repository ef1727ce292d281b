import json
import resource
import signal
import subprocess
import time

import numpy as np
import pytest
from pytest import approx

CITY = "--zones zones.csv --times times.csv"


def test_hand_worked_city(cityties):
    summary = cityties.summary("ties", CITY, "--budget 15min,300s --curve 5min:20min:5min -o out")
    assert (summary["device"], summary["zones"], summary["population"]) == ("cpu", 3, 6)
    assert summary["budgets"][0] == approx(
        {"budget_min": 15, "total_ties": 419 / 60, "ties_per_person": 419 / 360}
    )
    assert json.loads((cityties.folder / "out/summary.json").read_text()) == summary
    assert [entry["path"] for entry in summary["inputs"]] == ["zones.csv", "times.csv"]

    rows = cityties.rows("out/zones.csv")
    assert list(rows[0])[:7] == [
        *("id", "budget_min", "population", "reachable", "outgoing", "incoming", "local")
    ]
    assert [(row["id"], row["budget_min"]) for row in rows[2:4]] == [("c", "15"), ("a", "5")]
    assert cityties.column("out/zones.csv", "outgoing")[:3] == approx([2.9, 5 / 6, 3.25])
    assert cityties.column("out/zones.csv", "incoming")[:3] == approx([11 / 6, 1.225, 3.925])
    assert float(rows[2]["local_per_person"]) == approx((3.25 + 3.925) / 6)
    assert list(cityties.rows("out/curve.csv")[0]) == [
        *("city", "population", "budget_min", "total_ties")
    ]
    assert cityties.column("out/curve.csv", "total_ties") == approx([4.25, 419 / 60, 419 / 60, 7.6])


def test_belo_horizonte(cityties, cities):
    folder = cities / "belo-horizonte"
    city = ("--zones", folder / "land_use_data.csv", "--times", folder / "travel_matrix.csv.gz")
    summary = cityties.summary("ties", *city, "--budget 30min,60min,120min -o out --verify")
    assert [budget["total_ties"] for budget in summary["budgets"]] == approx(
        [10580595.2853, 12337865.2004, 12540968.5041], rel=1e-11
    )
    rows = {(row["id"], row["budget_min"]): row for row in cityties.rows("out/zones.csv")}
    assert float(rows["89a88cdb06fffff", "60"]["outgoing"]) == approx(63843.912310, rel=1e-10)
    assert float(rows["89a88cdb06fffff", "60"]["incoming"]) == approx(93378.562264, rel=1e-10)
    assert sum(row["local_per_person"] == "" for row in rows.values()) == 3 * 78
    assert "--missing unreachable" in cityties.refusal("ties", *city, "--budget 146min")


def test_says_what_it_read_and_prints_a_table(cityties):
    done = cityties.run("ties", CITY, "--budget 15min")
    for words in ("3 zones", "6 people", "'travel_time'", "minutes", "66.7% of pairs", "20 min"):
        assert words in done.stderr
    assert done.stdout.splitlines()[-1].split() == ["15", "min", "6.98", "1.1639"]


def test_demo_needs_no_input(cityties):
    summary = cityties.summary("demo")
    assert summary["population"] > 100_000
    assert summary["budgets"][0]["change_percent"] > 0
    assert summary["budgets"][0]["zones_losing_local"] > 0 == summary["slower_pairs"]


def test_sample_estimators_need_no_population(cityties):
    cityties.write("zones.csv", "id\na\nb\nc\n")
    paper = cityties.total(CITY, "--budget 15min --sample-of 30 --estimator paper -o out")
    assert paper == approx(30 * (np.log(5) + np.log(12) / 3) + 18 / 7)
    assert cityties.column("out/zones.csv", "population") == [10, 10, 10]
    assert cityties.total(CITY, "--budget 15min --sample-of 3") == approx(5 / 6 + 1 / 2 + 1 / 2)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "Add --budget"),
        ("--budget 30", "--budget: '30' is not a duration"),
        ("--budget 1min --device tpu", "auto|cpu|gpu"),
        ("--budget 1min --threads -1", "threads"),
        ("--budget 1min --memory 0.1kB", "needs about"),
        ("--budget 1min --estimator paper", "--sample-of"),
        ("--budget 1min --colour", "ties --help"),
        ("--budget 1min -o .", "would change the input zones.csv"),
        ("--budget 1min -o times.csv", "not a folder"),
        ("--budget 21min -o new/folder", "--missing unreachable"),
    ],
)
def test_bad_usage_is_refused(cityties, arguments, words):
    assert words in cityties.refusal("ties", CITY, arguments)


def test_an_absent_gpu_is_a_clear_error(cityties, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert "--device cpu" in cityties.refusal("ties", CITY, "--budget 1min --device gpu")


def test_ids_stay_text_in_spreadsheets(cityties):
    cityties.write("zones.csv", 'id,population\n=1+1,2\n"x,""y""",1\n-7,3\n')
    np.save(cityties.folder / "times.npy", np.ones((3, 3)))
    cityties.total("--zones zones.csv --times times.npy --time-unit min --budget 1min -o out")
    assert [row["id"] for row in cityties.rows("out/zones.csv")] == ["'=1+1", 'x,"y"', "-7"]


def test_a_failed_write_spoils_no_earlier_result(cityties):
    cityties.total(CITY, "--budget 15min -o out")
    before = {path: path.read_bytes() for path in (cityties.folder / "out").iterdir()}
    done = cityties.run(
        *("ties", CITY, "--budget 5min --curve 0s:20min:1s -o out"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)),
    )
    assert done.returncode == 1
    assert "cannot be written" in done.stderr
    assert {path: path.read_bytes() for path in (cityties.folder / "out").iterdir()} == before


def test_an_interrupt_leaves_nothing(cityties):
    cityties.write("zones.csv", "population\n" + "1\n" * 4000)
    np.save(cityties.folder / "times.npy", np.random.default_rng(0).random((4000, 4000), "f4"))
    words = cityties.words(
        ["matrix --zones zones.csv --times times.npy --time-unit h --write probabilities"]
    )
    with subprocess.Popen([*words, "-o", "new/p.csv"], cwd=cityties.folder) as process:
        while not list(cityties.folder.glob("new/.*")) and process.poll() is None:
            time.sleep(0.002)
        time.sleep(0.01)
        process.send_signal(signal.SIGTERM)
    assert process.returncode == -signal.SIGTERM
    assert not (cityties.folder / "new").exists()


def test_matrices(cityties):
    cityties.summary("matrix", CITY, "--write ranks -o ranks.npy")
    ranks = np.load(cityties.folder / "ranks.npy")
    np.testing.assert_equal(ranks, [[0, 1, 1], [0, 0, 2], [np.nan, 2, 0]])
    cityties.summary("matrix", CITY, "--write probabilities --budget 15min -o p.csv")
    assert cityties.column("p.csv", "c") == approx([0.2375, 0, 5 / 12])
    assert ".npy or .csv" in cityties.refusal("matrix", CITY, "--write ranks -o ranks.txt")


@pytest.mark.parametrize("name", ["copy.npy", "copy.csv"])
def test_written_times_read_back(cityties, name):
    cityties.summary("matrix", CITY, "--write times -o", name)
    again = cityties.total("--zones zones.csv --time-unit min --budget 15min --times", name)
    assert again == cityties.total(CITY, "--budget 15min")


@pytest.mark.parametrize("name", ["zones.csv", "summary.json"])
def test_a_file_that_is_not_ours_is_never_replaced(cityties, name):
    (cityties.folder / "out").mkdir()
    cityties.write(f"out/{name}", '{"mine": 1}')
    assert "would be lost" in cityties.refusal("ties", CITY, "--budget 15min -o out")
    assert (cityties.folder / "out" / name).read_text() == '{"mine": 1}'


def test_commands_share_a_folder(cityties):
    cityties.total(CITY, "--budget 15min -o out")
    simulated = cityties.summary("simulate", CITY, "--budget 15min -o out")
    assert simulated["earlier_outputs"] == ["curve.csv", "zones.csv"]
    assert "edges.csv" in cityties.summary("ties", CITY, "--budget 15min -o out")["earlier_outputs"]
