import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from docdecoder.core.threads import OncePerKey, loaded_once


def as_properties(build):
    class Model:
        def __init__(self, name):
            self.name = name

        @loaded_once
        def loaded(self):
            return build(self.name)

    models = {name: Model(name) for name in ("slow", "quick")}
    return lambda name: models[name].loaded


@pytest.mark.parametrize("share", [OncePerKey, as_properties])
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
