"""A small run of the simulation. Each margin is three standard errors."""

import math

import pytest

from benchmarks import simulation
from benchmarks.populations import POPULATIONS

BY_NAME = {population.name: population for population in POPULATIONS}
SMALL = ["rare positives", "heavy ties", "100 rows", "weak model", "mislabelled top", "just under"]


def margin(runs):
    return 3 * math.sqrt(0.05 * 0.95 / runs)


@pytest.mark.parametrize("name", ["100 rows", "groups of 5", "downsampled"])
def test_intervals_at_the_chosen_threshold_cover(name):
    found = simulation.simulate(simulation.coverage, BY_NAME[name], 60)
    assert min(rate for key, rate in found.items() if ":" not in key) >= 0.95 - margin(48)


@pytest.mark.parametrize("study", [simulation.good_range, simulation.areas])
@pytest.mark.parametrize("name", ["rare positives", "heavy ties", "stratified"])
def test_the_good_range_and_the_areas_hold_the_truth(study, name):
    assert min(simulation.simulate(study, BY_NAME[name], 40).values()) >= 0.95 - margin(40)


@pytest.mark.parametrize("name", SMALL)
def test_guarantees_hold(name):
    found = simulation.simulate(simulation.guarantees, BY_NAME[name], 60)
    assert max(rate for key, rate in found.items() if key.endswith("fails")) <= 0.05 + margin(60)


@pytest.mark.parametrize("name", ["heavy ties", "mislabelled top"])
def test_the_precision_guarantee_keeps_as_much_recall_as_mapie(name):
    pytest.importorskip("mapie")
    found = simulation.simulate(simulation.mapie, BY_NAME[name], 15)
    assert found["Cutline"] >= found["MAPIE"]


def test_the_corrected_cost_loses_most_of_the_bias():
    found = simulation.simulate(simulation.new_data, BY_NAME["100 rows"], 100)
    assert found["cost: apparent"] < -0.1
    assert abs(found["cost: corrected"]) < abs(found["cost: apparent"]) / 4
