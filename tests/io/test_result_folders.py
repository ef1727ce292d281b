"""Nothing of the user's in a folder of results is lost, and no two runs mix theirs."""

import json
import os
import shutil
import signal
import subprocess
import time

import pytest

RUN = "ties --zones zones.csv --times times.csv --budget 15min -o out"


def append_note(path):
    with path.open("a") as file:
        file.write("\n")
    return path.read_bytes()


@pytest.mark.parametrize("name", ["zones.csv", "groups.csv", "report.html", "summary.json"])
def test_an_edited_result_is_neither_replaced_nor_removed(cityties, name):
    cityties.summary(RUN, "--by id")
    cityties.summary(RUN, "--by id")
    edited = append_note(cityties.folder / "out" / name)
    assert f"out/{name} has been changed" in cityties.refusal(RUN)
    assert (cityties.folder / "out" / name).read_bytes() == edited


def test_an_edited_table_stays_when_the_format_changes(cityties):
    cityties.summary(RUN)
    edited = append_note(cityties.folder / "out/zones.csv")
    cityties.summary(RUN, "--tables parquet")
    assert (cityties.folder / "out/zones.csv").read_bytes() == edited
    assert not (cityties.folder / "out/curve.csv").exists()
    assert "not a result of an earlier run" in cityties.refusal(RUN)


def test_another_commands_tables_keep_their_checksums(cityties):
    cityties.summary(RUN)
    simulate = "simulate --people 20 --speed v2 --budget 1h -o out"
    assert cityties.summary(simulate)["earlier_outputs"] == ["curve.csv", "zones.csv"]
    assert cityties.summary(RUN)["warnings"] == []
    append_note(cityties.folder / "out/edges.csv")
    assert "has been changed" in cityties.refusal(simulate)


def test_the_demo_keeps_edited_inputs(cityties):
    cityties.summary("demo -o out")
    cityties.summary("demo -o out")
    edited = append_note(cityties.folder / "out/demo-city/river_line.csv")
    assert "river_line.csv has been changed" in cityties.refusal("demo -o out")
    assert (cityties.folder / "out/demo-city/river_line.csv").read_bytes() == edited


def test_a_run_has_its_folder_to_itself_and_spares_what_is_saved_meanwhile(cityties):
    cityties.write("crowd.csv", "pop,x,y,km2\n40000,0,0,20\n")
    job = "ties --zones crowd.csv --residents --speed v2 --budget 1h --checkpoint-every 0s -o out"
    with subprocess.Popen(cityties.words([job, "--threads 1"]), cwd=cityties.folder) as process:
        while not list(cityties.folder.glob("out/checkpoint-*")):
            assert process.poll() is None
            time.sleep(0.002)
        process.send_signal(signal.SIGSTOP)
        os.waitpid(process.pid, os.WUNTRACED)
        second = cityties.run(RUN)
        cityties.write("out/curve.csv", "mine")
        process.send_signal(signal.SIGCONT)
    assert (process.returncode, second.returncode) == (0, 2)
    assert "Another run is writing" in second.stderr
    assert (cityties.folder / "out/set-aside-1/curve.csv").read_text() == "mine"
    assert cityties.column("out/zones.csv", "population") == [40000]


def test_a_folder_of_the_first_release_opens_and_loses_nothing(cityties):
    released = cityties.root / "tests/released/0.1.0"
    shutil.copytree(released, cityties.folder, dirs_exist_ok=True)
    indicator = (released / "cities.csv").read_text().splitlines()[0].split(",")[1]
    fit = cityties.summary("fit --curves out/curve.csv --cities cities.csv --indicator", indicator)
    assert fit["cities"] >= 5

    earlier = json.loads((released / "out/summary.json").read_text())
    edited = append_note(cityties.folder / "out/zones.csv")
    summary = cityties.summary(*earlier["options"])
    assert summary["budgets"] == earlier["budgets"]
    assert (cityties.folder / "out/set-aside-1/zones.csv").read_bytes() == edited
    assert not (cityties.folder / "out/set-aside-1/curve.csv").exists()
    assert cityties.summary(*earlier["options"])["warnings"] == []
