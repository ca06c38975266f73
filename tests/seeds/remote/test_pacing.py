"""The pacer against scripted engines. No time passes in them."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from docdecoder.seeds.base import SeederChoice
from docdecoder.seeds.remote import pacing
from docdecoder.seeds.remote.pacing import Pacer, TimedOut, Unavailable


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(pacing, "cancellable_sleep", taken.append)
    return taken


def new_pacer(concurrency=None, timeout=None):
    return Pacer(SeederChoice("openai", None, "fr", "cpu", 1, None, concurrency, timeout))


def after(*errors):
    """An attempt that meets these errors, and then gives its timeout as the reply."""
    waiting = list(errors)

    def attempt(timeout):
        if waiting:
            raise waiting.pop(0)
        return timeout

    return attempt


def can_meet(pacer, requests, seconds):
    """Whether so many requests are out at once."""
    meeting = threading.Barrier(requests, timeout=seconds)
    with ThreadPoolExecutor(requests) as pool:
        for _ in range(requests):
            pool.submit(pacer.send, lambda _: meeting.wait())
    return not meeting.broken


def test_a_timeout_leaves_one_request_at_once_and_twice_the_time():
    pacer = new_pacer(3, 100)
    assert can_meet(pacer, 3, 60) and not can_meet(pacer, 4, 0.1)
    assert pacer.send(after(TimedOut())) == 200
    assert not can_meet(pacer, 2, 0.1)
    assert pacer.send(after(TimedOut())) == 400
    with pytest.raises(TimedOut):
        pacer.send(after(TimedOut()))


def test_a_busy_engine_gets_half_as_many_until_it_is_prompt_again(pauses):
    pacer = new_pacer(4)
    pacer.send(after(Unavailable("", 429, "7")))
    assert pauses == [7] and can_meet(pacer, 2, 60) and not can_meet(pacer, 3, 0.1)
    for _ in range(100):
        pacer.send(after())
    assert can_meet(pacer, 4, 60) and not can_meet(pacer, 5, 0.1)


def test_only_an_engine_that_has_answered_is_given_time_to_restart(pauses):
    pacer, restart = new_pacer(), [Unavailable("refused")] * 5 + [Unavailable("loading", 503)] * 5
    with pytest.raises(Unavailable):
        pacer.send(after(*restart))
    assert sum(pauses) < 10
    pacer.send(after())
    assert pacer.send(after(*restart)) == 120
    pauses.clear()
    with pytest.raises(Unavailable):
        pacer.send(after(*restart * 100))
    assert 120 <= sum(pauses) < 130
