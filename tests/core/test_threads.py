import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from docdecoder.core.threads import loaded_once, meanwhile, once_per_key


def test_work_ahead_runs_beside_the_block_and_ends_with_it():
    begun, steps = threading.Event(), []
    with meanwhile((steps.append(n), begun.set()) for n in itertools.count()):
        assert begun.wait(30)
    taken = len(steps)
    assert not threading.Event().wait(0.05)
    assert len(steps) == taken


def test_a_fault_in_work_ahead_is_left_for_whoever_needs_that_work():
    taken = []
    with meanwhile(taken.append(1 / n) for n in (1, 0, 2)):
        pass
    assert taken == [1]


def as_properties(build):
    class Model:
        def __init__(self, name):
            self.name = name

        @loaded_once
        def loaded(self):
            return build(self.name)

    models = {name: Model(name) for name in ("slow", "quick")}
    return lambda name: models[name].loaded


@pytest.mark.parametrize("share", [once_per_key, as_properties])
def test_a_slow_build_happens_once_and_holds_up_no_other(share):
    begun, release, built = threading.Event(), threading.Event(), []

    def build(name):
        if name == "slow":
            begun.set()
            assert release.wait(30)
        built.append(name)
        return name.upper()

    get = share(build)
    with ThreadPoolExecutor(2) as pool:
        waiting = [pool.submit(get, "slow") for _ in range(2)]
        assert begun.wait(30) and get("quick") == "QUICK"
        release.set()
    assert [one.result() for one in waiting] == ["SLOW"] * 2
    assert built == ["quick", "slow"]
