"""The registry's entry for Spanish."""

from collections.abc import Sequence

from docdecoder.analysis.alignment.objects import ObjectPronouns
from docdecoder.analysis.parsers.settings import ParserSettings
from docdecoder.analysis.trees import Node
from docdecoder.languages.base import Language
from docdecoder.languages.es.address import load_address
from docdecoder.languages.es.conjugation import SpanishConjugations
from docdecoder.languages.es.grammar import SpanishGrammar
from docdecoder.languages.es.neutral import EndingE
from docdecoder.languages.es.stress import ENCLITIC_HOST
from docdecoder.languages.inflection.reinflector import Reinflector
from docdecoder.languages.pronouns import Pronouns
from docdecoder.languages.romance.lexicon import RomanceLexicon
from docdecoder.languages.scoring import PhraseCues
from docdecoder.languages.typography import Typography


def _mark_relative_clauses(nodes: Sequence[Node]) -> None:
    """spaCy's model calls every clause on a noun `acl`."""
    for node in nodes:
        if node.deprel == "acl" and any(
            "Rel" in child.feats.get("PronType", "") for child in node.dependents
        ):
            node.deprel = "acl:relcl"


LANGUAGE = Language(
    code="es",
    long_code="spa",
    name="Spanish",
    nmt_models=("Helsinki-NLP/opus-mt-en-es",),
    typography=Typography(("spanish", "english")),
    drops_subjects=True,
    parsing=ParserSettings(
        "es",
        spacy_pipeline="es_core_news_md",
        convert=_mark_relative_clauses,
        abbreviations="aprox",
        openers="El La Los Las Él Ella Ellos Pero Un Una Esto",
    ),
    morphology=lambda language, forms: Reinflector(RomanceLexicon(language, forms), SpanishGrammar),
    conjugations=SpanishConjugations,
    address=load_address,
    neutral_styles={"e": EndingE()},
    pronouns=Pronouns(
        he_or_she=("él", "ella"),
        other_subjects=("ellos", "ellas"),
        object_clitics=("le", "la", "lo", "les", "los", "las"),
        reflexives=("se",),
        impersonal=("que", "eso", "esto", "en", "y"),
        relative_endings=("quel",),
        for_clauses=("esto", "eso", "ello"),
        stray_links=("es",),
    ),
    object_pronouns=ObjectPronouns(
        {"lo", "la", "los", "las", "le", "les"},
        before=4,
        after=0,
        with_enclitic=ENCLITIC_HOST + "l[oae]s?",
    ),
    letters="¿¡ÉÁÚÍÓÑíñóáúéü",
    role_markers=("como", "que"),
    articles="el|l[ao]s|la|una?",
    term_endings="e?[sn]?|ses?",
    infinitive_endings=("ar", "er", "ir"),
    number_words={
        **{"2": "amb[oa]s|doble", "6": "semest", "10": "dec[ae]", "30": "media"},
        **{"50": "mitad|medio", "100": "siglo", "noon": "mediodia|medianoche", "one": "un"},
        "scale": r"\bmil\b",
    },
    phrase_cues=PhraseCues(
        female_article="las?|unas?|est?a|aquella",
        male_article="el|los|un|unos|al|del|est?e|aquel",
        other_article="(su|mi|tu)s?",
        function_word="a|de|en|y|o|que|por|para|con|porque|les?|lo|se|no|es|él|ella",
        female_noun=".*(as?|triz)|mujer|madre",
        male_noun=".*(os?|or|ores|ón|ín|án|és)|hombre|padre|alguien",
        other_noun=".*(ista|euta|iatra|cida|crata|nauta|leta|guardia)s?"
        "|(policía|guía|espía|colega|poeta|cura|modelo|testigo)s?|.*(may|men|ri)or",
        shared_noun="piloto|miembro|soldado",
        indefinite_pronoun="alguien",
        noun_joiner="-|de|del|la|en",
        feminine_article_too="(el|un|al|del) h?(á.*|a[^aeiouáéíóú]+)a",  # a stressed a: "el ama"
    ),
)
