import pytest

from docdecoder.analysis.analyzers import load_analyzer


@pytest.fixture(scope="session")
def parse():
    return lambda text: load_analyzer("en").split([text])[0]
