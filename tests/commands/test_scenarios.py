"""Options after --scenario are that scenario's own."""

import pytest

CITY = "compare --zones town.csv --speed 5km/h --stations stations.csv --budget 20min"


@pytest.fixture
def town(cityties):
    """Four zones lie 3 km apart, which is 36 minutes on foot, and each has a station."""
    zones = [f"{name},{10 + i},{30 - i},{3000 * i},0" for i, name in enumerate("abcd")]
    cityties.write("town.csv", "\n".join(["id,population,later,x,y", *zones]))
    cityties.write("stations.csv", "id,x,y\nA,0,0\nB,3000,0\nC,6000,0\nD,9000,0\n")
    cityties.write("west.csv", "from,to,minutes\nA,B,10\nB,A,10\n")
    cityties.write("east.csv", "from,to,minutes\nC,D,10\nD,C,10\n")
    return cityties


def totals(town, *arguments):
    """The base's ties, and then each scenario's."""
    budgets = [scenario["budgets"][0] for scenario in town.summary(*arguments)["scenarios"]]
    return [budgets[0]["base_ties"], *(budget["scenario_ties"] for budget in budgets)]


def ties_with(town, *arguments):
    return town.total("--zones town.csv --speed 5km/h --budget 20min", *arguments)


def test_a_wait_changes_only_its_own_scenario(town):
    slow = "--scenario slow --add-line west.csv --wait 15min"
    base, with_wait, without = totals(town, CITY, slow, "--scenario quick --add-line west.csv")
    assert base == with_wait == ties_with(town)
    assert without == ties_with(town, "--stations stations.csv --line west.csv") > base


def test_a_scenario_inherits_the_bases_wait_and_may_change_only_that(town):
    scenarios = "--scenario east --add-line east.csv --scenario frequent --wait 2min"
    base, east, frequent = totals(town, CITY, "--line west.csv --wait 15min", scenarios)
    assert base == east == ties_with(town)
    assert frequent == ties_with(town, "--stations stations.csv --line west.csv --wait 2min") > base


def test_a_scenarios_lines_replace_the_bases(town):
    base, moved = totals(town, CITY, "--line west.csv --scenario moved --line east.csv")
    assert base == ties_with(town, "--stations stations.csv --line west.csv")
    assert moved == ties_with(town, "--stations stations.csv --line east.csv") != base


def test_a_scenario_has_its_own_stations(town):
    town.write("renamed.csv", "id,x,y\nB,9000,0\nA,6000,0\n")
    scenarios = "--scenario one --add-line west.csv --scenario two --add-line west.csv"
    _, west, east = totals(town, CITY, scenarios, "--stations renamed.csv")
    assert west == ties_with(town, "--stations stations.csv --line west.csv")
    assert east == ties_with(town, "--stations stations.csv --line east.csv")


def test_a_scenario_has_its_own_population_column(town):
    scenarios = "--scenario later --population-column later --scenario rail --add-line west.csv"
    base, later, rail = totals(town, CITY, scenarios)
    assert base == ties_with(town)
    assert later == ties_with(town, "--population-column later")
    assert rail == ties_with(town, "--stations stations.csv --line west.csv")


def test_a_scenario_has_its_own_matrix(cityties):
    pairs = [f"{a},{b},30,10" for a in "abc" for b in "abc" if a != b]
    cityties.write("skims.csv", "\n".join(["from_id,to_id,am_min,pm_min", *pairs]))
    city = "--zones zones.csv --times skims.csv --budget 15min"
    base, evening = totals(
        cityties, "compare", city, "--matrix am_min --scenario PM --matrix pm_min"
    )
    assert base == cityties.total(city, "--matrix am_min")
    assert evening == cityties.total(city, "--matrix pm_min") > base
    message = cityties.refusal("compare", city, "--scenario PM --time-column pm_min")
    assert "holds for that scenario alone" in message


def test_without_a_named_scenario_options_hold_for_the_base_too(town):
    base, changed = totals(town, CITY, "--line west.csv --add-line east.csv --wait 15min")
    assert base == changed == ties_with(town)


def test_a_wait_that_the_base_lacks_draws_a_warning(town):
    summary = town.summary(CITY, "--line west.csv --scenario new --add-line east.csv --wait 5min")
    assert any("not at all in the base" in warning for warning in summary["warnings"])


def test_an_option_is_given_once_in_each_scenario(town):
    assert "--wait is given twice" in town.refusal(CITY, "--scenario a --wait 1min --wait 2min")
    assert "has no line" in town.refusal(
        CITY, "--scenario a --wait 1min --scenario b --line east.csv"
    )


def test_another_percentile_is_no_scenario(cityties):
    for percentile in (25, 50):
        pairs = [f"{a},{b},{percentile}" for a in "abc" for b in "abc" if a != b]
        header = f"from_id,to_id,travel_time_p{percentile}"
        cityties.write(f"p{percentile}.csv", "\n".join([header, *pairs]))
    words = "compare --zones zones.csv --times p50.csv --scenario-times p25.csv --budget 30min"
    assert "percentile" in cityties.refusal(words)


def test_new_homes_need_their_times_too(cityties):
    """Only the scenario has people in c, and only the base has c's time to itself."""
    cityties.write("homes.csv", "id,population,later\na,2,2\nb,1,1\nc,0,9\n")
    pairs = ["from_id,to_id,travel_time", *(f"{a},{b},9" for a in "abc" for b in "abc")]
    cityties.write("all.csv", "\n".join(pairs))
    cityties.write("fewer.csv", "\n".join(pairs[:-1]))
    base = "compare --zones homes.csv --times all.csv --budget 5min"
    change = "--scenario later --scenario-times fewer.csv --population-column later"
    assert "from 'c' to itself" in cityties.refusal(base, change)
