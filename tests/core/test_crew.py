import os
import threading
import time
from pathlib import Path

import psutil
import pytest

from docdecoder.core import crew as crews
from docdecoder.core.cancellation import cancelled_by
from docdecoder.core.crew import Crew, Errand
from docdecoder.core.errors import CancelledError
from tests.core import errands


@pytest.fixture
def crew():
    hired = Crew(2)
    hired.hire()
    return hired


def done_by_a_helper(crew, job, *arguments):
    crew.send([errand := Errand(job, *arguments)])
    errand.outcome.result(60)
    return next(crew.results([errand]))


def test_results_come_in_order_whoever_does_the_work(crew):
    helper = done_by_a_helper(crew, os.getpid)
    answers = list(crew.map(errands.slow_square, range(40)))
    assert [square for square, _ in answers] == [n * n for n in range(40)]
    assert {worker for _, worker in answers} == {os.getpid(), helper}


@pytest.mark.parametrize(("threads", "is_hired"), [(1, True), (2, False)])
def test_no_process_is_started_for_one_thread_or_a_short_job(threads, is_hired):
    crew = Crew(threads)
    if is_hired:
        crew.hire()
    assert {worker for _, worker in crew.map(errands.slow_square, range(3))} == {os.getpid()}
    assert not crew.is_hired


def test_a_fault_is_raised_in_the_caller_as_its_own(crew):
    with pytest.raises(ValueError, match="not a number"):
        done_by_a_helper(crew, int, "not a number")


def test_a_helper_that_dies_costs_only_time(crew):
    assert done_by_a_helper(crew, errands.fatal_elsewhere, os.getpid()) == "survived"
    assert list(crew.map(abs, [-1, -2, -3])) == [1, 2, 3]


def test_what_a_library_prints_is_not_taken_for_an_answer(crew):
    assert done_by_a_helper(crew, os.write, 1, b"noise") == 5
    assert done_by_a_helper(crew, os.getpid) != os.getpid()


def test_an_idle_helper_leaves(crew, monkeypatch):
    helper = psutil.Process(done_by_a_helper(crew, os.getpid))
    monkeypatch.setattr(crews, "_IDLE_SECONDS", 0.1)
    crew.send([Errand(abs, -1)])  # the wait after this is the short one
    deadline = time.monotonic() + 30
    while crew.is_hired and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not crew.is_hired
    assert not helper.is_running()


def test_a_cancelled_request_does_no_more_work(crew):
    cancel = threading.Event()
    with cancelled_by(cancel), pytest.raises(CancelledError):
        for _ in crew.map(errands.slow_square, range(1000)):
            cancel.set()
    assert done_by_a_helper(crew, abs, -1) == 1


def test_a_helper_imports_nothing_from_the_users_folder(monkeypatch, tmp_path):
    (tmp_path / "pickle.py").write_text("open('imported', 'w')\n")
    monkeypatch.chdir(tmp_path)
    (crew := Crew(2)).hire()
    assert done_by_a_helper(crew, os.getpid) != os.getpid()
    assert not Path("imported").exists()
