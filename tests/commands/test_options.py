"""An option has one definition, and each front end spells it in its own way."""

import inspect
import re

import cityties as package
import pytest

COMMANDS = ["ties", "compare", "simulate", "fit", "locate", "spread", "polycentricity"]


def test_no_library_code_holds_a_flag(cityties):
    sources = [
        path for folder in ("src", "kernels") for path in (cityties.root / folder).rglob("*")
    ]
    flagged = {
        path.relative_to(cityties.root).parts[1]
        for path in sources
        if path.suffix in (".cpp", ".hpp", ".cu")
        and re.search(r'"[^"\n]*[ "]--[a-z]', path.read_text())
    }
    assert flagged == {"commands"}  # whose examples are whole command lines


@pytest.mark.parametrize("command", COMMANDS)
def test_every_flag_is_a_keyword_with_the_same_default(cityties, command):
    text = " ".join(cityties.run(command, "--help").stdout.partition("Example")[0].split())
    assert "`" not in text
    flags = {flag.replace("-", "_") for flag in re.findall(r"--([a-z-]+)", text)}
    keywords = inspect.signature(getattr(package, command)).parameters
    assert flags - {"help", "json", "alone"} == set(keywords) - {"progress", "scenarios"}
    defaults = [one.default for one in keywords.values() if type(one.default) in (int, str)]
    assert defaults
    assert all(f"; {default} by default" in text for default in defaults)


def test_backticks_in_a_users_id_stay_as_they_are(cityties):
    cityties.write("odd.csv", "from_id,to_id,travel_time\na,`other`,1\n")
    message = cityties.refusal("ties --zones zones.csv --times odd.csv --budget 1min")
    assert "'`other`'" in message
    assert "--id-column" in message


@pytest.mark.parametrize("city", ["--people 9 --speed v1 --budget 1h", "--validate"])
@pytest.mark.parametrize("option", ["--wait 5min", "--time-unit s", "--id-column id"])
def test_a_surrogate_city_takes_no_option_of_a_real_one(cityties, city, option):
    assert f"excludes {option.split()[0]}" in cityties.refusal("simulate", city, option)
