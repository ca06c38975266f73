"""What is made, what is suggested, and why."""

import pytest

from docdecoder import Translator
from docdecoder.core.document import Segment
from tests.pipeline.decoding import decode

pytestmark = pytest.mark.usefixtures("fake_judge")

TABLE = "I bought a table. It is green.", "J'ai acheté une table. Il est vert."
BOTH = (
    "We opened a factory. It employs the baker, and she is happy.",
    "Nous avons ouvert une usine. Il emploie le boulanger, et elle est heureuse.",
)


def mend(pair, **options):
    keywords = {name: options.pop(name) for name in ("decisions", "genders") if name in options}
    return Translator("fr", **options).translate(pair[0], draft=pair[1], **keywords)


def test_the_confidence_is_the_line_between_a_change_and_a_suggestion():
    (finding,) = mend(TABLE).findings
    below, above = (mend(TABLE, confidence=finding.probability + step) for step in (-1e-3, 1e-3))
    assert below.text.endswith("Elle est verte.")
    assert (above.text, above.changes) == (TABLE[1], ())
    assert [(one.id, one.status) for one in above.findings] == [(finding.id, "suggested")]


def test_the_judge_can_stop_a_change_of_pronoun(fake_judge):
    fake_judge.margin = -6.0
    assert mend(TABLE).text == TABLE[1]


def test_a_judge_alone_makes_no_change(fake_judge):
    fake_judge.margin = 50.0
    pair = "I parked the car. It is raining.", "J'ai garé la voiture. Il pleut."
    assert mend(pair, confidence=0).text == pair[1]


@pytest.mark.parametrize(
    ("text", "genders"),
    [("The mechanic is tired.", {"mechanic": "female"}), ("Mrs Lee, a mechanic, is tired.", {})],
)
def test_the_judge_has_no_say_on_a_stated_or_clear_gender(text, genders, fake_judge):
    fake_judge.margin, asked = -50.0, fake_judge.asked
    draft = "Le mécanicien est fatigué." if genders else "Mme Lee, un mécanicien, est fatigué."
    assert "mécanicienne" in mend((text, draft), genders=genders).text
    assert not any("mécanicien" in one.old or one.source.text for one in asked)


def test_the_judge_sees_the_grammar_of_a_clear_gender_and_not_who_is_meant(fake_judge):
    fake_judge.margin, asked = 0.0, fake_judge.asked
    pair = "Mrs Lee was tired.", "Mme Lee était fatigué."
    assert mend(pair).text == "Mme Lee était fatiguée."
    assert asked
    assert not any("Lee" in one.old or one.source.text or one.context for one in asked)


def test_a_verb_that_looks_like_an_adjective_is_not_inflected():
    text = "Spieth has been lethal from tee to green and is leading by example. He won."
    draft = "Spieth ha sido letal del tee al green y predica con el ejemplo. Ganó."
    assert Translator("es").translate(text, draft=draft).text == draft


@pytest.mark.parametrize("options", [{"judge": "none"}, {"profile": "plain"}])
def test_no_judge_is_asked(options, fake_judge):
    fake_judge.margin, asked = 0.0, fake_judge.asked
    mend(TABLE, **options)
    assert asked == []


def test_pronouns_for_one_noun_are_judged_together(fake_judge):
    fake_judge.margin, asked = 3.0, fake_judge.asked
    text = "We got the machine. It is heavy, but it is fast."
    mend((text, "Nous avons reçu la machine. Il est lourd, mais il est rapide."))
    assert {one.new for one in asked[:2]} == {"Elle est lourde, mais elle est rapide."}


def test_a_pronoun_that_stands_for_no_noun_falls_back():
    text, draft = (
        "It is a pity that you cannot come.",
        "Sie ist schade, dass du nicht kommen kannst.",
    )
    (finding,) = Translator("de").check(text, draft=draft)
    assert (finding.words, finding.proposal) == ("Sie", "Es")
    assert finding.reason == '"Sie" seems to stand for no noun of its gender.'


def test_a_pronoun_follows_an_earlier_one_whose_noun_is_out_of_sight(fake_judge):
    fake_judge.margin = 6.0
    text = "They were sold last week. They were very old."
    draft = "Elles ont été vendues la semaine dernière. Ils étaient très vieux."
    finding = Translator("fr", confidence=1).check(text, draft=draft)[-1]
    assert finding.proposal == "Elles … vieilles"
    assert finding.reason == '"They" means the same as the earlier "Elles", line 1.'


def test_a_noun_for_either_gender_is_not_swapped_for_another(cli, write):
    source = write("in.txt", "Mr Lee, commentator\n")
    texts = ("Sr. Lee, comentarista", "Sr. Lee, comentador")
    nbest = write("in.nbest", "".join(f"0 ||| {text} ||| -{n}\n" for n, text in enumerate(texts)))
    run = cli("translate", source, "--to", "es", "--nbest", nbest, "--confidence", 0)
    assert run.out.strip() == texts[0]


def test_the_edits_of_one_sentence_are_decided_apart():
    ids = {one.feature: one.id for one in mend(BOTH, confidence=0).findings}
    for feature, expected in (
        ("agreement", "Elle emploie le boulanger, et elle est heureuse."),
        ("gender", "Il emploie la boulangère, et elle est heureuse."),
    ):
        decisions = {name: own == feature for own, name in ids.items()}
        translation = mend(BOTH, decisions=decisions)
        assert translation.changes[0].result == expected
        assert len(translation.changes[0].reasons) == 1


def test_a_pronoun_follows_a_noun_only_if_that_is_changed(write):
    glossary = write("terms.csv", "en,fr\ncar,véhicule\n")
    pair = "I bought a car. It is green.", "J'ai acheté une voiture. Elle est verte."
    obeyed = mend(pair, glossary=glossary)
    assert obeyed.text == "J'ai acheté un véhicule. Il est vert."
    refused = mend(pair, glossary=glossary, decisions={obeyed.findings[0].id: "reject"})
    assert (refused.text, len(refused.findings)) == (pair[1], 1)


def test_a_glossary_term_does_not_swallow_the_rest_of_a_compound(write):
    translator = Translator("de", glossary=write("terms.csv", "en,de\ndriver,Chauffeur\n"))
    draft = "Der Busfahrer wartet."
    translation = translator.translate("The bus driver is waiting.", draft=draft)
    assert (translation.text, len(translation.warnings)) == (draft, 1)


def test_protected_text_of_a_draft_is_not_edited():
    text, draft = "I bought a table. It is green.", "J'ai acheté une table. `Il` est vert."
    translation = Translator("fr", confidence=0).translate(text, draft=draft, format="markdown")
    assert (translation.text, translation.changes) == (draft, ())


def test_nothing_rides_along_from_another_hypothesis(cli, write):
    source = write("in.txt", "The teacher lost her keys in the old town.\n")
    nbest = write(
        "in.nbest",
        "0 ||| Der Lehrer verlor ihre Schlüssel in der Altstadt. ||| -1\n"
        "0 ||| Die Lehrerin verlor ihre Schlüssel. ||| -1.1\n",
    )
    run = cli("translate", source, "--to", "de", "--nbest", nbest)
    assert run.out == "Die Lehrerin verlor ihre Schlüssel in der Altstadt.\n"


def test_a_word_that_no_rule_can_put_in_is_borrowed_from_a_hypothesis(cli, write):
    source, glossary = write("in.txt", "We buy a house.\n"), write("g.csv", "en,fr\nbuy,acquérir\n")
    texts = (
        "Nous allons acheter une maison.",
        "Il nous faut maintenant acquérir un appartement.",
        "Nous allons acquérir une maison.",
    )
    nbest = write("in.nbest", "".join(f"0 ||| {text} ||| -{n}\n" for n, text in enumerate(texts)))
    run = cli("translate", source, "--to", "fr", "--nbest", nbest, "--glossary", glossary)
    assert run.out.strip() == texts[2]


def test_an_empty_segment_of_a_draft_stays_empty():
    draft = "J'ai acheté une table.\n\nMerci.\n"
    text = "I bought a table.\nIt is green.\nThank you.\n"
    assert Translator("fr").translate(text, draft=draft, format="lines").text == draft


@pytest.mark.parametrize(
    ("flags", "message"),
    [(("--confidence", 50), "from 0 to 1"), (("--judge", "./no"), "there is no model folder")],
)
def test_bad_flags(flags, message, cli, write):
    source, draft = write("in.txt", TABLE[0]), write("draft.txt", TABLE[1])
    run = cli("translate", source, "--to", "fr", "--draft", draft, *flags)
    assert run.code != 0
    assert message in run.err


def test_a_judge_is_not_asked_what_could_not_become_a_finding(fake_judge):
    lines = [
        TABLE,
        ("I saw the road. The road is long. The road ends.", "J'ai vu la route. La route est longue. Le chemin finit."),
    ]  # fmt: skip
    segments = [Segment(english, draft=french) for english, french in lines]
    asked = []
    for asks_all in (False, True):
        fake_judge.asked.clear()
        decode(*segments, given=True, all_signals=asks_all)
        asked.append({one.new for one in fake_judge.asked})
    assert asked == [{"Elle est verte."}, {"Elle est verte.", "La route finit."}]


def test_it_never_stands_for_a_person():
    text, draft = "The nurse came. It was late.", "L'infirmière est venue. Il était en retard."
    assert not Translator("fr", confidence=0).check(text, draft=draft)


def test_many_hypotheses_under_a_language_model_do_not_stop_repairs(cli, write):
    arpa = "\\data\\\nngram 1=3\n\\1-grams:\n-3\t<unk>\n-99\t<s>\n-1\t</s>\n\\end\\\n"
    rows = ["0 ||| J'ai acheté une table. ||| 0", "1 ||| Il est vert. ||| 0"]
    rows += [f"1 ||| Il est {'très ' * n}vert. ||| -{n}" for n in range(1, 80)]
    source, nbest = write("in.en", "I bought a table.\nIt is green.\n"), write("n", "\n".join(rows))
    run = cli("translate", source, "--to", "fr", "--nbest", nbest, "--lm", write("lm.arpa", arpa))
    assert run.out.endswith("Elle est verte.\n")
