import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from docdecoder.analysis.parsers.conllu import read_conllu
from docdecoder.analysis.parsers.settings import ENGLISH
from docdecoder.analysis.parsers.spacy_loading import load_pipeline
from docdecoder.analysis.syntax import ROOT
from docdecoder.core.downloads import fetch_spacy_pipeline
from docdecoder.core.errors import UsageError
from docdecoder.languages.registry import language_of, load_analyzer


def arcs(sentence):
    words = sentence.words
    return {f"{w.deprel}({words[w.head].form}, {w.form})" for w in words if w.head != ROOT}


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "My sister is a doctor.", "cop(doctor, is); nmod:poss(sister, My)"),
        ("en", "She worked as a cook in Rome.", "obl(worked, cook); case(cook, as)"),
        (
            "en",
            "The roof of the house was hit by a tree.",
            "nmod(roof, house); obl:agent(hit, tree)",
        ),
        ("en", "The news made her happy.", "obj(made, her); xcomp(made, happy)"),
        ("en", "It is clear that we won.", "expl(clear, It); csubj(clear, won)"),
        ("en", "There is a cat that purrs.", "nsubj(is, cat); acl:relcl(cat, purrs)"),
        ("en", "I saw cats, dogs and birds.", "conj(cats, birds); cc(birds, and)"),
        (
            "en",
            "Dr. Mary Smith left.",
            "nsubj(left, Mary); flat(Mary, Smith); nmod:desc(Mary, Dr.)",
        ),
        ("de", "Die Lampe ist alt.", "cop(alt, ist); nsubj(alt, Lampe); det(Lampe, Die)"),
        ("de", "Er hat mit dem Arzt gesprochen.", "aux(gesprochen, hat); obl(gesprochen, Arzt)"),
        ("de", "Das Haus wurde verkauft.", "aux:pass(verkauft, wurde); nsubj:pass(verkauft, Haus)"),
        ("de", "Ich sehe Hunde und Katzen.", "conj(Hunde, Katzen); cc(Katzen, und)"),
    ],
)
def test_trees_are_universal_dependencies(language, text, expected):
    (sentence,) = load_analyzer(language).parse([text])
    assert set(expected.split("; ")) <= arcs(sentence)


@pytest.mark.parametrize(("language", "treebank"), [("en", "en_ewt"), ("de", "de_gsd")])
def test_converted_trees_agree_with_the_treebanks(shared_data, language, treebank):
    documents = read_conllu(shared_data / f"ud/{treebank}-ud-test.conllu.gz")
    gold = [sentence for document in documents for sentence in document.sentences][::10]
    texts = [" ".join(word.form for word in sentence.words) for sentence in gold]
    parsed = load_analyzer(language).parse(texts, tokenized=True)
    right = [
        (ours.head, ours.deprel.split(":")[0]) == (theirs.head, theirs.deprel.split(":")[0])
        for one, other in zip(parsed, gold, strict=True)
        for ours, theirs in zip(one.words, other.words, strict=True)
        if theirs.upos != "PUNCT"
    ]
    assert sum(right) / len(right) > 0.7


def test_placeholders_and_addresses_are_single_words():
    (sentence,) = load_analyzer("en").parse(["Send {{box.label}} and %2$d files to www.a.org/b."])
    assert {"{{box.label}}", "%2$d", "www.a.org/b"} <= {word.form for word in sentence.words}


def test_a_parse_does_not_depend_on_its_batch():
    texts = ["Hi.", "The cook who left early thanked the teacher.", "It is old and green.", "No"]
    analyzer = load_analyzer("en")
    assert analyzer.parse(texts) == [analyzer.parse([text])[0] for text in texts]


PIECES = ["Kim is", "of the", "and", "it", "who was", "seen", "as", ",", ".", "(", "’s", "🙂", "\n"]


@given(st.lists(st.sampled_from(PIECES)).map(" ".join), st.sampled_from(["en", "de"]))
def test_any_text_gives_one_tree_over_all_its_characters(text, language):
    (sentence,) = load_analyzer(language).parse([text])
    words = sentence.words
    assert "".join(text[word.start : word.end] for word in words) == "".join(text.split())
    reached = [index for index, word in enumerate(words) if word.head == ROOT]
    assert len(reached) == min(len(words), 1)
    for index in reached:
        reached += sentence.children(index)
    assert len(reached) == len(words)


def test_an_unknown_analyzer_is_refused():
    with pytest.raises(UsageError, match="did you mean 'stanza'"):
        load_analyzer("en", "stansa")


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Dr. Okafor's well-known mice weren't zxqvly sold in New York for $3.50."),
        ("fr", "Aujourd'hui, l'arc-en-ciel de Saint-Étienne plaît-il aux grands-mères du B-52 ?"),
        ("de", "Die Ärztinnen gaben's dem U-Bahn-Fahrer z. B. am 3. Mai zurück."),
        ("es", "¿Dijeron las doctoras del Sr. Peña que dárselo a los niños costaría 3 €?"),
    ],
)
def test_a_pipeline_parses_as_when_spacy_loads_all_of_it(language, text):
    def parses(doc):
        return [(w.text, w.lemma_, w.pos_, str(w.morph), w.dep_, w.head.i) for w in doc]

    settings = ENGLISH if language == "en" else language_of(language).parsing
    folder = fetch_spacy_pipeline(settings.spacy_pipeline)
    pipeline, lemmatize = load_pipeline(folder, settings)
    assert parses(lemmatize(pipeline(text))) == parses(spacy.load(folder)(text))
