"""The registry's entry for French."""

from docdecoder.analysis.alignment.objects import ObjectPronouns
from docdecoder.analysis.parsers.settings import ParserSettings
from docdecoder.languages.base import Language
from docdecoder.languages.fr.address import load_address
from docdecoder.languages.fr.grammar import FrenchGrammar
from docdecoder.languages.fr.neutral import MiddleDot
from docdecoder.languages.fr.view import FrenchView
from docdecoder.languages.inflection.conjugation import Conjugations
from docdecoder.languages.inflection.reinflector import Reinflector
from docdecoder.languages.pronouns import PronounClasses, Pronouns
from docdecoder.languages.romance.lexicon import RomanceLexicon
from docdecoder.languages.scoring import AptSettings, PhraseCues
from docdecoder.languages.typography import Typography

LANGUAGE = Language(
    code="fr",
    long_code="fra",
    name="French",
    nmt_models=("Helsinki-NLP/opus-mt-en-fr", "google-t5/t5-small"),
    typography=Typography(("french", "swiss-french"), spaces_punctuation=True),
    hides_pronouns_in_tables=True,
    parsing=ParserSettings(
        "fr",
        spacy_pipeline="fr_core_news_md",
        is_slow_to_import=True,
        abbreviations="Dr Pr Mme Mlle St Ste env",
        openers="Le La Les Il Elle Ils Elles Ce Cette Nous Vous Je Mais Un Une",
        enclitics="-(ils?|elles?)$",  # spaCy takes "est-il" for a compound like "est-allemand"
    ),
    morphology=lambda language, forms: Reinflector(
        RomanceLexicon(language, forms), FrenchGrammar, FrenchView
    ),
    conjugations=Conjugations,
    address=load_address,
    neutral_styles={"dot": MiddleDot()},
    pronouns=Pronouns(
        he_or_she=("il", "elle"),
        other_subjects=("ils", "elles"),
        object_clitics=("le", "la", "l'", "l’", "les"),
        reflexives=("se", "s'", "s’"),
        impersonal=("que", "qu'", "qu’", "ce", "c'", "c’", "ça", "cela", "en", "y"),
        relative_endings=("quel", "quelle"),
        for_clauses=("ça", "cela"),
    ),
    object_pronouns=ObjectPronouns({"le", "la", "l'", "les", "lui", "leur"}, before=5, after=2),
    pronoun_classes=PronounClasses(  # as in DiscoMT 2015
        spellings={
            "ce": ("ce", "c'"),
            **{word: (word,) for word in ("cela", "elle", "elles", "il", "ils", "on")},
            "ça": ("ça", "ca", "ç'"),
        },
        personal={"Masc": ("il", "ils"), "Fem": ("elle", "elles")},
        gendered={
            **dict.fromkeys(("il", "ils", "eux", "celui-ci", "ceux-ci"), "Masc"),
            **dict.fromkeys(("elle", "elles", "celle-ci", "celles-ci"), "Fem"),
        },
        gendered_objects={"le": "Masc", "la": "Fem"},
        often_impersonal=("il", "ce"),
        other_words=(
            "le",
            "la",
            "l'",
            "les",
            "lui",
            "leur",
            "y",
            "en",
            "qui",
            "que",
            "tout",
            "ceci",
        ),
    ),
    letters="ÀÇÊÉÈÔÎÂŒÏÛœïëüÿêîôûâçùàèé",
    role_markers=("comme", "que", "qu'", "qu’"),
    articles="l[ae]s?|l['’]|une?",
    term_endings="s?e?s?|x",
    infinitive_endings=("er", "ir", "re"),
    number_words={
        **{"2": "double|second", "6": "semest", "10": "dizaine|dec[ae]", "30": "demi"},
        **{"50": "moitie|demi", "100": "siecle", "noon": "midi|minuit", "one": "une?"},
        "scale": r"\bmds?\b",
    },
    apt=AptSettings(
        ("il", "elle", "ils", "elles", "ce", "ça", "on", "le", "la", "l'", "lui", "eux", "y", "en"),
        equal={"c'": "ce", "ç'": "ça", "ca": "ça", "cela": "ça"},
        similar=(frozenset({"ce", "il"}), frozenset({"ce", "ça"})),
    ),
    phrase_cues=PhraseCues(
        female_article="la|une|cette|[mts]a",
        male_article="le|un|du|au|cet?",
        other_article="l'|[ldcmts]es|aux|[mts]on|leurs?|[nv]otre",
        function_word="à|de|d'|en|et|ou|que|qu'|qui|pour|par|avec|sur|chez|a|est|il|elle|lui",
        female_noun=".*(euse|rice|eure|ère|enne|onne|esse|ette|elle|[ae]nte|ée|ande|cate|ointe)s?"
        "|femme|dame|fille|sœur|amie",
        male_noun=".*(eur|ier|cher|ger|ller|ien|on|[ae]nt|é|and|ard|cat|oint|ain|in)s?"
        "|homme|ami|quelqu'",
        other_noun=".*(père|frère)|rebelle|enfant|témoin|manager",
        shared_noun=".*(fesseur|génieur|docteur|auteur)|médecin|écrivain|mannequin",
        indefinite_pronoun="quelqu'",
        noun_joiner="-|de|d'|du|des|aux|la|l'|en",
    ),
)
