import pytest

from docdecoder.analysis.words import plain_sentence
from docdecoder.seeds.source import Source


@pytest.mark.parametrize(
    ("language", "english", "written", "typeset"),
    [
        ("fr", 'He said "no"!', 'Il a dit "non"!', "Il a dit «~non~»~!"),
        ("de", 'He said "no"!', 'Er sagte "nein"!', "Er sagte „nein“!"),
        ("de", "It said 'No dogs' there.", "Dort stand 'Keine Hunde'.", "Dort stand „Keine Hunde“."),
        ("de", """ "Say 'no'," he said.""", '"Sag "nein"", sagte er.', "„Sag ‚nein‘“, sagte er."),
        ("de", "How is Klaus's dog?", "Wie geht's Klaus' Hund?", "Wie geht's Klaus' Hund?"),
        ("es", 'Set id="a" to "on".', 'Ponga id="a" en "sí".', 'Ponga id="a" en «sí».'),
        ("fr", "Really? 5% more: yes.", "Vraiment ? 5% de plus: oui.", "Vraiment~? 5~% de plus~: oui."),
        ("de", "It has 12,500 seats.", "Es hat 12,500 Sitze.", "Es hat 12.500 Sitze."),
        ("fr", 'A 24" screen at 10:30.', 'Un écran de 24" à 10:30.', 'Un écran de 24" à 10:30.'),
        ("fr", "See https://example.org/a?b=1 now.", "Voir https://example.org/a?b=1 maintenant.", "Voir https://example.org/a?b=1 maintenant."),
    ],
)  # fmt: skip
def test_a_translation_takes_its_languages_typography(language, english, written, typeset):
    source, typeset = Source(plain_sentence(english)), typeset.replace("~", "\u00a0")
    assert source.typeset(written, language) == typeset
    assert source.typeset(typeset, language) == typeset
