"""Revising a searched document gives what a fresh run with the same decisions gives."""

import random
from dataclasses import replace

import pytest

from docdecoder.core.document import Document, Segment, Span, no_edits
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.service import Service, decode
from docdecoder.pipeline.tasks import Task

pytestmark = pytest.mark.usefixtures("fake_judge")

OPTIONS = DecoderOptions(to="fr", has_hypotheses=True, revisable=True, threads=1)
DRAFTS = {
    "I bought a table. It is green. It is heavy.": "J’ai acheté une table. Il est vert. Il est lourd.",
    "The director arrived. She was tired. We thanked the director.": "Le directeur est arrivé. Elle était fatigué. Nous avons remercié le directeur.",
    "Are you ready? You have 12 days. You are late.": "Êtes-vous prêt ? Vous avez des jours. Tu es en retard.",
}
TYPED = {
    0: ["J'ai acheté un bureau.", "Voici une table."],
    3: ["Le patron est là.", "La patronne est là."],
    7: ["Tu as 12 jours."],
}


def run(service, segments, accepts=None, typed=None):
    task = Task(Document("1", tuple(segments)), decisions=accepts or {}, typed=typed or {})
    (result,) = decode(service, OPTIONS, [task])
    assert result.error is None
    return result


def test_a_revision_equals_a_fresh_run():
    service, chance, accepts, typed = Service(), random.Random(1), {}, {}
    segments = [Segment(text, draft=draft) for text, draft in DRAFTS.items()]
    result = first = run(service, segments)
    texts = set()
    for _ in range(25):
        if chance.random() < 0.6:
            accepts[chance.choice(result.findings).id] = chance.choice([True, False, None])
        else:
            index = chance.choice(list(TYPED))
            typed[first.sentences[index].id] = chance.choice([*TYPED[index], None])
        given = [
            {id: one for id, one in own.items() if one is not None} for own in (accepts, typed)
        ]
        result = first.revision.revise(*given)
        assert result == replace(run(service, segments, *given), revision=None)
        texts.add(tuple(one.text for one in result.segments))
    assert len(texts) > 5


@pytest.mark.parametrize(
    ("fields", "text", "written", "refusal"),
    [
        ({}, " C'est\n%s  là. ", "C'est %s là.", ""),
        ({"draft_allows": no_edits}, "Voilà %s.", "Voilà %s.", ""),
        ({"locked": True}, "Voilà %s.", None, "locked"),
        ({}, " ", None, "empty"),
        ({}, "Voilà.", None, 'keep "%s"'),
        ({}, "Voilà\0 %s.", None, "U+0000"),
        ({"draft_allows": lambda _: False}, "Voilà %s.", None, "order of its codes"),
    ],
)
def test_typed_text_is_written_as_it_is_or_refused(fields, text, written, refusal):
    segment = Segment(
        "It is %s.", (Span(6, 8),), "C’est %s.", draft_protected=(Span(6, 8),), **fields
    )
    first = run(Service(), [segment])
    result = first.revision.revise({}, {first.sentences[0].id: text})
    assert (result.segments[0].text, result.segments[0].is_reviewed) == (
        written or segment.draft,
        bool(written),
    )
    assert refusal in result.sentences[0].refusal
    assert any("is not used" in one for one in result.warnings) == bool(refusal)
