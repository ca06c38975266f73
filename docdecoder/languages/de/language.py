"""The registry's entry for German."""

from docdecoder.analysis.alignment.objects import ObjectPronouns
from docdecoder.analysis.parsers.settings import ParserSettings
from docdecoder.languages.base import Language
from docdecoder.languages.de.address import load_address
from docdecoder.languages.de.grammar import GermanGrammar
from docdecoder.languages.de.lexicon import GermanLexicon
from docdecoder.languages.de.neutral import GenderSign
from docdecoder.languages.de.tiger import convert_german
from docdecoder.languages.inflection.reinflector import Reinflector
from docdecoder.languages.pronouns import PronounClasses, Pronouns
from docdecoder.languages.scoring import AptSettings, PhraseCues
from docdecoder.languages.typography import Typography

LANGUAGE = Language(
    code="de",
    long_code="deu",
    name="German",
    nmt_models=("Helsinki-NLP/opus-mt-en-de", "google-t5/t5-small"),
    typography=Typography(("german", "german-guillemets", "swiss")),
    joins_compounds=True,
    puts_verbs_last=True,
    capitalizes_nouns=True,
    parsing=ParserSettings(
        "de",
        spacy_pipeline="de_core_news_md",
        convert=convert_german,
        abbreviations="inkl Abb",
        never_final="z.B bzw",
        openers="Der Die Das Er Sie Es Wir Ich Aber Ein Eine Dann",
        dots_ordinals=True,
    ),
    morphology=lambda _, forms: Reinflector(GermanLexicon(forms), GermanGrammar),
    address=load_address,
    neutral_styles={"star": GenderSign("*"), "colon": GenderSign(":")},
    pronouns=Pronouns(
        genders=("Masc", "Fem", "Neut"),
        default_gender="Neut",
        he_or_she=("er", "sie"),
        other_subjects=("es",),
        reflexives=("sich",),
        polite=("sie", "ihnen"),
        impersonal=("das",),
        for_clauses=("das", "dies"),
        demonstrative_stems=("dies",),
        stray_links=("es",),
        possessives=r"(sein|ihr)(e[mnrs]?)?",
        plural_possessives=("ihr",),
    ),
    object_pronouns=ObjectPronouns({"ihn", "sie", "es", "ihm", "ihr", "ihnen"}, before=10, after=3),
    pronoun_classes=PronounClasses(  # as in WMT 2016
        spellings={word: (word,) for word in ("er", "sie", "es", "man")},
        personal={"Masc": ("er", "sie"), "Fem": ("sie", "sie"), "Neut": ("es", "sie")},
        gendered={"er": "Masc", "ihn": "Masc", "sie": "Fem", "es": "Neut"},
        gendered_objects={"ihr": "Fem"},
        often_impersonal=("es",),
        other_words=("das", "dies", "ihn", "ihm", "ihr", "ihnen", "die", "der", "sich", "damit"),
    ),
    letters="ÄÖÜäöüß",
    role_markers=("als",),
    articles="der|die|das|eine?",
    term_endings="e?[snmr]?|nen|se[ns]?",
    infinitive_endings=("en", "ern", "eln"),
    number_words={
        **{"2": "beide|doppel", "6": "semest|halbe", "10": "jahrzehnt", "12": "dutzend"},
        **{"30": "halbe", "50": "halfte|halbe", "noon": "mittag|mitternacht", "one": "eine?"},
        **{"scale": r"\b(?:mio|mrd)|tausend", "o'clock": "uhr"},
    },
    apt=AptSettings(
        ("er", "sie", "es", "ihn", "ihm", "ihr", "ihnen", "man", "das", "der", "die", "den"),
        equal={"dies": "das", "'s": "es"},
        similar=(frozenset({"es", "das"}),),
    ),
    phrase_cues=PhraseCues(
        female_article="die|zur|([kms]?ein|ihr|dies)er?",
        male_article="de[rnms]|zum|vom|beim|ein|([kms]?ein|ihr|dies)e[nms]",
        other_article="das",
        function_word="er|sie|ihm|ihn|ihr|weil|da|als|wenn|während|obwohl|nachdem",
        female_noun=".*(in|innen|euse|frau|dame|mutter|schwester|tochter|kraft|person|hilfe|wache"
        "|ung|heit|schaft|ion|ei)",
        male_noun=".*(er|or|eur|ist|[ae]nt|är|ar|mann|arzt|walt|wirt|koch)(e?s)?"
        "|.*(ist|[ae]nt|olog|agog|kund|expert|kolleg)en?|jemand(e[mns])?",
        other_noun=".*(ein|ermin|spion|champion)|cousin",
        shared_noun="",
        indefinite_pronoun="jemand(e[mns])?",
        noun_joiner="-|des",
        feminine_case="der",
        feminine_case_noun=".*en",  # "der Angestellten", as against "der Angestellte"
    ),
)
