import itertools

import pytest

from docdecoder.seeds.phrasebased.layout import write_settings
from docdecoder.seeds.phrasebased.system import load_system


@pytest.fixture(scope="module", autouse=True)
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DOCDECODER_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


def _arpa(ngrams):
    """An ARPA file from {n-gram: (log10 probability, back-off)}, with the markers added."""
    ngrams = {"<s>": (-99, -0.3), "</s>": (-1, 0), "<unk>": (-5, 0), "<s> </s>": (-3, 0)} | ngrams
    orders = {}
    for ngram, scores in ngrams.items():
        orders.setdefault(len(ngram.split()), []).append((ngram, *scores))
    lines = ["\\data\\", *(f"ngram {order}={len(orders[order])}" for order in sorted(orders))]
    for order in sorted(orders):
        lines += ["", f"\\{order}-grams:"]
        for ngram, score, backoff in orders[order]:
            lines.append(f"{score}\t{ngram}" + (f"\t{backoff}" if order < len(orders) else ""))
    return "\n".join([*lines, "", "\\end\\", ""])


@pytest.fixture
def write_system(tmp_path):
    """Writes a folder from lines of tables and n-grams. `edit` replaces text in its moses.ini."""
    numbers = itertools.count()

    def write(table, word_model=None, edit=(), **more):
        folder = tmp_path / f"system{next(numbers)}"
        folder.mkdir()
        files = {"phrase_table": table, "word_model": word_model or {}, **more}
        for name, content in files.items():
            text = _arpa(content) if isinstance(content, dict) else "\n".join(content) + "\n"
            (folder / name).write_text(text, encoding="utf-8")
        path = write_settings(folder, ("en", "fr"), **{name: name for name in files})
        text = path.read_text()
        for old, new in dict(edit).items():
            assert old in text
            text = text.replace(old, new)
        path.write_text(text)
        return folder

    return write


@pytest.fixture
def make_system(write_system):
    return lambda *args, **kwargs: load_system(write_system(*args, **kwargs))
