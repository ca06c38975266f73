from concurrent.futures import Future
from threading import Event

import pytest

from docdecoder.core.cancellation import (
    cancellable_result,
    cancellable_sleep,
    cancelled_by,
    check_cancelled,
)
from docdecoder.core.errors import CancelledError


@pytest.mark.parametrize("inner", [None, Event()])
def test_an_outer_event_cancels_an_inner_block_and_nothing_after_it(inner):
    outer = Event()
    with cancelled_by(outer), cancelled_by(inner):
        check_cancelled()
        outer.set()
        with pytest.raises(CancelledError):
            cancellable_sleep(3600)
    check_cancelled()


def test_a_job_that_has_not_begun_is_dropped():
    event, job = Event(), Future()
    event.set()
    with cancelled_by(event), pytest.raises(CancelledError):
        cancellable_result(job)
    assert job.cancelled()
