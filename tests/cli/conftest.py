import pytest

SOURCE = "I bought a table.\nIt is green.\n\nThe baker is tired.\nShe sleeps.\n"
DRAFT = "J'ai acheté une table.\nIl est vert.\n\nLe boulanger est fatigué.\nElle dort.\n"
MENDED = "J'ai acheté une table.\nElle est verte.\n\nLa boulangère est fatiguée.\nElle dort.\n"


@pytest.fixture
def job(write):
    """The arguments of a job that needs no NMT model, with its right result in `mended.fr`."""

    def make(copies=1):
        texts = {"source.en": SOURCE, "draft.fr": DRAFT, "mended.fr": MENDED}
        source, draft, _ = (write(name, "\n".join([text] * copies)) for name, text in texts.items())
        return [str(source), "--to", "fr", "--draft", str(draft)]

    return make
