"""The check, on model-written sentences with the real parsers and aligners.

In a draft, "[old>new]" is a replacement. In the English, "*" marks the word that the edit serves.
"""

import re

import pytest

from docdecoder.core.cache import ResultCache
from docdecoder.core.document import apply_replacements
from docdecoder.languages.forms import Replacement
from docdecoder.languages.registry import load_analyzer
from docdecoder.pipeline.check.grammar import GrammarCheck, Trial
from docdecoder.pipeline.propose.candidates import Candidate, TargetLanguage
from docdecoder.seeds.judges.base import Judge, NoJudge
from docdecoder.seeds.judges.masked import MaskedJudge

_MARK = re.compile(r"\[(.*?)>(.*?)\]")


class Hostile(Judge):
    """Objects to whatever it is asked."""

    def preferences(self, slots):
        return [-50.0] * len(slots)


@pytest.fixture(scope="module")
def masked():
    return MaskedJudge(None, threads=1, cache=ResultCache.disabled())


@pytest.fixture(params=["masked", "none"])
def judge(request):
    return request.getfixturevalue("masked") if request.param == "masked" else NoJudge("none")


def trial_of(row):
    language, kind, english, marked = row.split(" | ")[:4]
    (source,) = load_analyzer("en").parse([english.replace("*", "")])
    word = next(at for at, one in enumerate(source.words) if one.end > english.index("*"))
    edit = []
    for found in _MARK.finditer(marked):
        start = len(_MARK.sub(r"\1", marked[: found.start()]))
        edit.append(Replacement(start, start + len(found[1]), found[2]))
    target = TargetLanguage(language, load_analyzer(language))
    return Trial(Candidate(source, target, _MARK.sub(r"\1", marked), 0.0), tuple(edit), word, kind)


def result_of(judge, row):
    trial = trial_of(row)
    ((edit, suspect),) = GrammarCheck(judge).check([trial])
    return apply_replacements(trial.candidate.text, edit) if edit else f"see {suspect}"


def rows(table):
    return table.strip().splitlines()


SOUND = """
fr | gender | The *engineer is ready. | [Le>La] [chef>cheffe] est [prêt>prête].
fr | gender | The *plumber left. | [Le>La] [plombier>plombière] est [parti>partie].
de | gender | The *engineer came. | [Der>Die] [Ingenieur>Ingenieur*in] kam.
es | gender | The *mechanic came. | Vino [el>le] [mecánico>mecánique].
fr | gender | She has a job as *director. | Elle a un poste de [directeur>directrice].
es | gender | She is the director of the firm, the *first in its history. | Es la directora de la empresa, [el>la] [primero>primera] de su historia.
de | glossary | The *device is new. | [Das>Der] [Gerät>Fluxkompensator] ist neu.
es | address | Do *you have time? | ¿[Tienes>Tiene] tiempo?
fr | address | *You are right. | [Vous>Tu] [avez>as] raison.
fr | quotes | He said "*yes". | Il a dit [">« ]oui["> »].
fr | names | *Zelensky spoke. | [Zelenski>Zelensky] a parlé.
"""


@pytest.mark.parametrize("row", rows(SOUND))
def test_the_judge_has_no_say_in_who_is_meant_or_in_a_rare_word(row):
    trial = trial_of(row)
    assert GrammarCheck(Hostile()).check([trial]) == [(trial.edit, "")]


WITHOUT_A_PART = """
fr | gender | The *director is late. | [Le>La] [directeur>directrice] est en [retard>retarde]. | La directrice est en retard.
fr | gender | The *singer is at risk. | [Le>La] [chanteur>chanteuse] est en [danger>dangère]. | La chanteuse est en danger.
es | pronoun | *It is designed for household use only. | Está [diseñado>diseñada] [solo>sola] para uso doméstico. | Está diseñada solo para uso doméstico.
es | gender | *I am getting old. | Me estoy [haciendo>hacienda] [viejo>vieja]. | Me estoy haciendo vieja.
"""


@pytest.mark.parametrize("row", rows(WITHOUT_A_PART))
def test_a_word_that_does_not_agree_with_anything_is_left_out(judge, row):
    assert result_of(judge, row) == row.split(" | ")[-1]


REFUSED = """
es | address | Where is the *wife? | ¿Dónde está la [esposa>esposas]? | see esposa
es | address | *Sane passed the ball. | [Sane>Sana] pasó el balón. | see Sane
es | gender | *I should not say it. | No debería [decirlo>decirla]. | see decirlo
de | gender | The *teacher came. | [Der>Das] Lehrer kam. | see Lehrer
es | gender | He is a primary school *teacher. | Es maestro de [primaria>primario]. | see primaria
fr | gender | She is a professor of *public law. | Elle est professeure de droit [public>publique]. | see public
es | gender | She is the director of the Museum, perhaps the *only of its kind. | Es la directora del Museo, quizá [el>la] [único>única] que existe. | see único
de | pronoun | *They are waiting. | [Sie>Er] warten. | see Sie
"""


@pytest.mark.parametrize("row", rows(REFUSED))
def test_a_broken_edit_is_refused_with_the_words_to_look_at(judge, row):
    assert result_of(judge, row) == row.split(" | ")[-1]


FOLLOWED = """
de | gender | They push the *teen and then drag her away. | Sie stoßen [den>die] [Teenager>Teenagerin] und zerren ihn dann weg. | Sie stoßen die Teenagerin und zerren sie dann weg.
de | gender | The *author is known for her books. | [Der>Die] [Autor>Autorin] ist für seine Bücher bekannt. | Die Autorin ist für ihre Bücher bekannt.
fr | gender | The *judge admitted being tired. | [Le>La] juge a admis qu'il était fatigué. | La juge a admis qu'elle était fatiguée.
es | gender | I saw the *doctor and greeted her. | Vi [al>a la] [médico>médica] y lo saludé. | Vi a la médica y la saludé.
de | gender | The *doctor helped him. | [Der>Die] [Arzt>Ärztin] half ihm. | Die Ärztin half ihm.
fr | gender | The *singer took the book and read it. | [Le>La] [chanteur>chanteuse] prend le livre et le lit. | La chanteuse prend le livre et le lit.
fr | gender | The main *coach left. | L'[entraîneur>entraîneuse] principal a démissionné. | L'entraîneuse principale a démissionné.
"""


@pytest.mark.parametrize("row", rows(FOLLOWED))
def test_what_stands_for_a_noun_or_describes_it_changes_too_and_nothing_else(judge, row):
    assert result_of(judge, row) == row.split(" | ")[-1]


def test_the_judge_finds_a_distant_predicate_that_was_left_behind(masked):
    row = "fr | gender | *He remains very worried. | [Il>Elle] reste très préoccupé."
    assert result_of(masked, row) == "Elle reste très préoccupée."
