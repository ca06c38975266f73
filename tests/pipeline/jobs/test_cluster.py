import pytest

from docdecoder.pipeline.jobs.cluster import count_workers

NODES = [
    {"Alive": True, "Resources": {"CPU": 3.0}},
    {"Alive": True, "Resources": {"CPU": 5.0, "GPU": 1.0}},
    {"Alive": False, "Resources": {"CPU": 64.0, "GPU": 8.0}},
]


@pytest.mark.parametrize(("cpus", "gpus", "workers"), [(1, 0, 8), (2, 0, 3), (6, 0, 0), (2, 1, 1)])
def test_a_worker_must_fit_on_one_living_node(cpus, gpus, workers):
    assert count_workers(NODES, cpus, gpus) == workers
