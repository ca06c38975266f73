"""Model-written sentences about people whose gender is stated to be neutral."""

import pytest

from docdecoder import DocdecoderError, Translator

ROWS = """
de|Kim|Kim is a good teacher.|Kim ist ein guter Lehrer.|Kim ist ein*e gute*r Lehrer*in.
de|doctor|I help the doctor.|Ich helfe der Ärztin.|Ich helfe dem*der Ärzt*in.
de|baker|It is from the baker.|Es ist vom Bäcker.|Es ist von dem*der Bäcker*in.
de|bus drivers|The bus drivers wait.|Die Busfahrer warten.|Die Busfahrer*innen warten.
fr|Kim|Kim is a happy student.|Kim est un étudiant heureux.|Kim est un·e étudiant·e heureux·se.
fr|director|I talk to the director.|Je parle au directeur.|Je parle au·à la directeur·rice.
fr|actors|The actors are tired.|Les acteurs sont fatigués.|Les acteur·rice·s sont fatigué·e·s.
fr|they|They are tired.|Ils sont fatigués.|Iels sont fatigué·e·s.
es|Kim|Kim is a good friend.|Kim es una buena amiga.|Kim es une buene amigue.
es|teacher|I talk to the teacher.|Hablo al profesor.|Hablo a le profesore.
es|we|We are tired.|Estamos cansados.|Estamos cansades.
""".strip().splitlines()


@pytest.mark.parametrize("row", ROWS)
def test_all_that_agrees_becomes_neutral_and_stays_so(row):
    language, name, english, gendered, neutral = row.split("|")
    for draft in (gendered, neutral):
        result = Translator(language).translate(english, draft=draft, genders={name: "neutral"})
        assert (result.text, result.suggestions) == (neutral, ())


def test_the_style_is_chosen():
    result = Translator("de", neutral_style="colon").translate(
        "Kim is a teacher.", draft="Kim ist ein Lehrer.", genders={"Kim": "neutral"}
    )
    assert result.text == "Kim ist ein:e Lehrer:in."


def test_another_languages_style_is_refused():
    with pytest.raises(DocdecoderError, match="neutral style for 'fr'"):
        Translator("fr", neutral_style="star")


def test_the_users_forms_win(write):
    write("forms.txt", "un una unx\n")
    profile = write("own.toml", 'version = 1\n[method]\nforms = "forms.txt"\n')
    result = Translator("es", profile=profile).translate(
        "Kim is a friend.", draft="Kim es un amigo.", genders={"Kim": "neutral"}
    )
    assert result.text == "Kim es unx amigue."
