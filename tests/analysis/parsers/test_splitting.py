import pytest
from hypothesis import given
from hypothesis import strategies as st

from docdecoder.analysis.parsers.splitting import MAX_SENTENCE_CHARACTERS, sentence_spans
from docdecoder.languages.registry import language_of


def split(text, language="en"):
    return [text[start:end] for start, end in sentence_spans(text, language_of(language).parsing)]


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ["It works.", "Does it?", "Yes!"]),
        ("en", ["Dr. Lee met Mrs. J. R. Smith at 5 p.m. on Jan. 3.", "They talked."]),
        ("en", ["She left the U.S. Army in the U.S.", "Then she moved."]),
        ("en", ["Use a tool, e.g. The Hammer, as in Fig. 2 or No. 7."]),
        ("en", ["I said no.", "Nobody listened."]),
        ("en", ["Open {{ box. Label }} and %2$d files at https://a.org/b?c=D.", "Then stop."]),
        ("en", ["Well done! 🎉 👩‍🔬", "See you soon. 🙂"]),
        ("en", ['"Stop!" Tom said.', '"Why?" she asked.', '"Because."', "He left."]),
        ("en", ["1. Open the lid (it sticks. Pull hard) and look."]),
        ("en", ["It was built in 1900.[3]", "It burned."]),
        ("en", ["Wait... what happened at Yahoo! that year?"]),
        ("en", ["ok thanks.", "see you there"]),
        ("de", ["Sie kam am 3. Oktober, d.h. zu spät.", "Er ging."]),
        ("fr", ["M. Roy a dit : « Non ! »", "Elle est partie."]),
        ("es", ["La Sra. Ruiz llegó.", "¿Cuándo?", "¡Ayer!"]),
    ],
)
def test_boundaries(language, sentences):
    assert split("  ".join(sentences), language) == sentences


@given(st.lists(st.sampled_from([*'aA1.!?"()🙂 \n\u00a0', "Mr.", "{x}", ". B"])).map("".join))
def test_only_white_space_is_left_out(text):
    sentences = split(text)
    assert "".join("".join(sentences).split()) == "".join(text.split())
    assert all(sentence and sentence == sentence.strip() for sentence in sentences)


def test_text_without_full_stops_is_cut_between_words():
    text = "one more word " * 2000
    sentences = split(text)
    assert max(map(len, sentences)) <= MAX_SENTENCE_CHARACTERS
    assert " ".join(sentences) == text.strip()
