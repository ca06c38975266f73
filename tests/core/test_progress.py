import pytest

from docdecoder.core.cache import ResultCache
from docdecoder.core.progress import estimated


@pytest.mark.parametrize("results", [0, 10, 25])
def test_a_long_step_is_reported_as_its_results_come_and_never_past_its_amount(results):
    amounts, cache = [], ResultCache.disabled()
    with estimated(amounts.append, 100, results=10):
        cache.compute("squares", range(results), lambda missing: (one**2 for one in missing))
    cache.compute("after the step", [1], list)
    assert len(amounts) == results + 1
    assert min(amounts) > 0
    assert sum(amounts) == pytest.approx(100)
