import itertools
import threading

from docdecoder.core.threads import meanwhile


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
