from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docdecoder.analysis.english.people import find_people
from docdecoder.analysis.speech.turns import Line
from docdecoder.analysis.syntax import WordRef
from docdecoder.core.document import GivenGender
from docdecoder.core.project import Character
from tests.analysis.marks import check


@pytest.mark.parametrize(
    "marked",
    [
        "The baker/f opened the shop/- at six. She was tired/f.",
        "The pilot/f folded her/- map. " + "The sky was grey/-. " * 80 + "The pilot/f was ready/f.",
        "The judge/m was late/m. Nobody minded. The judge/m apologised to his clerk/-.",
        "The cook/f thanked the teacher/m because he had found her keys. The cook/f was "
        "relieved/f, and she went home.",
        "The singer/- called the pianist/f and asked her to come.",
        "The tanner/f hurt herself.",
        "Like the judge/-, she was late/f.",
        "As a teacher/f, her methods were unusual/-. Her first job/- was as a clerk/f.",
        "The judge/f came at noon. It was raining. The streets were empty. She was wet/f.",
        "Our pilot/m is away. The office is closed. Please write to him next week.",
        "A tenant/- urged the mayor/f to resign and then sued her.",
        "Dear Ms. Weber, thanks for writing. You are invited/f as a speaker/f.",
        "Mrs Okafor is a chemist/f. Mr Okafor is a dentist/m.",
        "Dr. Ruth/f Amsel smiled. Amsel/f, a surgeon/f, was born/f here, and she never left.",
        "My aunt worked as a translator/f and later became mayor/f.",
        "They hired her as a gardener/f, which made her happy/f.",
        "She wants to be a poet/f and a painter/f.",
        "She joined the council in 1998. Moreau/f was elected/f president/f two years later.",
        "Her first book sold well. The novelist/f then moved to Lyon.",
        '"I am tired/f," the queen said.',
        "Her father was a nurse/m and her mother was a bus driver/f.",
        "As a young chemist, she moved to Bern. Moreau was a good teacher/f.",
        "She studied in Bern. Professor/f Moreau teaches law.",
        "Although a good cook/m, Mr Lee never opened a restaurant.",
        "Ms Lee worked as a cook/f and later as a driver/f.",
        "Mayor/f opens bridge\nMayor Ana Roy opened the bridge on Monday. She was proud/f.",
        "Tom Ash won again on Sunday, his coach said. The 24-year-old/m now leads the league.",
        "A hiker/m was rescued on Monday after a fall. The 60-year-old man was flown to hospital.",
        "Mr Ash lost the match. His opponent, Ms Roy, said that her opponent/m was unlucky.",
        "Orme/m lost his hat. Orme/m said that he was cold. Mrs Orme was angry/f. Orme was sad/m.",
        "Victor Orme rented the boat. Mrs Orme was angry/f. Victor Orme is a baker/-.",
        "We met Mlle. Garnier there. Garnier is a singer/f.",
        "Tony/- met Brenda/f at noon. She smiled.",
        "Tony/f said that she was tired/f.",
        "They greeted the mayor/m, Lee, and his daughter/f.",
    ],
)
def test_evidence_reaches_every_mention(parse, marked):
    check(parse, marked)


@pytest.mark.parametrize(
    "marked",
    [
        "Mary is a nurse/-. John is an engineer/-.",
        "She thanked the doctor/-.",
        "Fleming lost his case. Later, the judge/- asked Fleming about an allegation.",
        "The guide/- went on with him.",
        "She went to the clinic. The doctor/- was late/-.",
        "The printer/- was broken/-. She fixed it.",
        "The computer/- was old/-. She was angry/f.",
        "She met the teachers/-, who were tired/-.",
        "She and Tom were tired/-.",
        "She is as tall/f as a soldier/-.",
        "A driver/f parked her van. Another driver/- was waiting.",
        "Merkel/f said that she was ready. Putin/- was elected president/-.",
        "The cook/- is not my aunt.",
        "The cook/- is a woman or a man.",
        "The owner/m of the shop, his wife/f and his mother all left.",
        "They met the singer/- Ana Roy, whose former husband, the actor Tom Lee had died.",
        "Democrats/- praised her.",
        '"I am glad/- that I met her," said Morgan/-.',
        "She sued the firm. The judge/- threw the case out.",
        "Dear Sir or Madam, you are invited/-.",
        "The ship was old/-, but she was fast.",
        "The tenant/- must bring his or her own key.",
        "Roy was survived/m by his wife, Ana Roy. Roy was a painter/m.",
    ],
)
def test_others_are_not_swept_in(parse, marked):
    check(parse, marked)


@pytest.mark.parametrize(
    ("marked", "settings"),
    [
        ("I was surprised/f. My brother was surprised/m too.", {"I": "female"}),
        ("Are you ready/f? I am ready/-.", {"you": "female"}),
        ("Kim is our engineer/f. Alex is our driver/n.", {"Kim": "female", "Alex": "neutral"}),
        ("Kim Lee arrived. Lee is a lawyer/f.", {"kim": "female"}),
        ("The tenant/- paid the owner/f because she had asked.", {"the owner": "female"}),
        ("The tenant/f paid the owner because she had asked.", {"tenant": "female"}),
        ("Mr Lee is a lawyer/f.", {"Lee": "female"}),
        ('I was tired/f. "I am lost/m," my father said.', {"I": "female"}),
    ],
)
def test_the_users_word_holds(parse, marked, settings):
    check(parse, marked, given=[GivenGender(*setting) for setting in settings.items()])


def test_a_surname_that_two_people_bear_is_less_sure(parse):
    def confidence(text):
        sentences = parse(f"{text} Weber was tired.")
        mentions = (one for person in find_people(sentences) for one in person.mentions)
        return max(one.confidence for one in mentions if one.word.sentence == len(sentences) - 1)

    alone = confidence("Anna Weber lost her key. Tom Lee found his.")
    assert confidence("Anna Weber lost her key. Tom Weber found his.") < 0.7 < alone


def test_settings_by_speaker_and_by_segment(parse):
    check(
        parse,
        "I am tired/f. I am ready/m. I am lost/-. I am glad/m.",
        given=[
            GivenGender("Ana", "female"),
            GivenGender("I", "male", 1),
            GivenGender("Bo", "male"),
        ],
        lines=[Line(at, who, "anybody") for at, who in enumerate(["ANA", None, None, "Bo"])],
    )


def test_one_speakers_gender_does_not_pass_to_the_next(parse):
    lines = [Line(segment, voice="anybody") for segment in (0, 0, 1)]
    check(parse, "I am your mother. I am tired/f. I am sorry/-.", lines=lines)


def test_outside_chains_replace_ours(parse):
    find = partial(find_people, chains=[(WordRef(0, 4), WordRef(1, 0))])
    check(parse, "The baker/- greeted the tailor/f. She was tired/f.", find=find)


def test_a_person_has_a_name_and_evidence(parse):
    ruth, clerk = find_people(parse("Ms Ruth Amsel paid a clerk."))
    assert (ruth.name, ruth.gender, ruth.evidence) == ("Ruth Amsel", "female", WordRef(0, 0))
    assert (clerk.name, clerk.gender, clerk.evidence) == ("clerk", None, None)


@pytest.mark.parametrize(
    "text",
    [
        "The nurse phoned the engineer because {she} needed help.",
        "The engineer phoned the nurse because {she} needed help.",
        "A nurse met a plumber on Monday. The {woman} was tired, and {she} left.",
        "Robin met a teacher and {her} {brother}. The nurse said that {he} was ill.",
    ],
)
def test_swapping_all_genders_swaps_the_result(parse, text):
    pairs = [("she", "he"), ("her", "his"), ("woman", "man"), ("sister", "brother")]
    swapped = {one: other for pair in pairs for one, other in (pair, pair[::-1])}
    plain, mirrored = (
        find_people(parse(text.format_map(words))) for words in ({w: w for w in swapped}, swapped)
    )
    opposite = {"female": "male", "male": "female", None: None}
    assert [(opposite[one.gender], one.mentions) for one in plain] == [
        (one.gender, one.mentions) for one in mirrored
    ]


def test_people_are_followed_from_passage_to_passage(parse):
    filler = "The harvest was good that year, and the rain came late. " * 30
    check(parse, f"Kim Roy lost her key. {filler}Roy was tired/f. {filler}The cook/m cut himself.")


WORDS = ["she", "he", "her", "I", "you", "the cook", "Kim", "my aunt", "is", "as", "and", ",", '"']


@given(st.lists(st.sampled_from([*WORDS, "said", "tired", "who", ". Then"])).map(" ".join))
def test_no_word_belongs_to_two_people(parse, text):
    people = find_people(parse(text), given=[Character("Kim", "male")])
    mentions = [mention for person in people for mention in person.mentions]
    assert len({mention.word for mention in mentions}) == len(mentions)
    assert all(0 < mention.confidence <= 1 for mention in mentions)


def test_a_name_with_an_article_is_not_its_bearer(parse):
    check(parse, "Mr Law/m spoke. The Law/- is strict/-.")


def test_what_someone_is_described_as_is_not_the_describer(parse):
    check(parse, 'He described Kim as "fun," "loving," "the most loyal friend/- you could have".')
