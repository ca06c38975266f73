from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from docdecoder.core.errors import InputError
from tests.formats.translators import (
    drafted,
    replacing,
    says,
    shout,
    texts,
    translate,
    translate_all,
    write,
)

PAGE = """\
---
title: keep
---
# The *title* #

> - [ ] Use `ls -l` or [the guide](a.md "keep")[^1] at https://example.org/a_b_.
>   - see ![keep](x.png) <b>this</b>

```sh
keep
```

    keep

| a \\| b | a |
|---|--:|
| 12 | **c** |

first line  
second line

<p align="center">raw text</p>

[^1]: the note
  runs on.

[keep]: /url
"""  # noqa: W291


def test_only_prose_is_translated():
    assert texts(PAGE, "markdown") == [
        "The title",
        "Use ls -l or the guide at https://example.org/a_b_.",
        "see this",
        *("a | b", "a", "c"),
        *("first line", "second line", "raw text", "the note runs on."),
    ]
    output = translate(PAGE, "markdown", shout)
    assert output.lower() == PAGE.lower().replace("note\n  runs", "note runs")
    assert output.count("keep") == PAGE.count("keep")
    assert "`ls -l` OR [THE GUIDE](a.md" in output


@pytest.mark.parametrize(
    ("source", "translation", "links", "expected"),
    [
        ("A **red** [car](u).", "Une auto rouge.", "0-0 1-2 2-1", "Une [auto](u) **rouge**."),
        ("See [docs].\n\n[docs]: u", "Voir aide.", "0-0 1-1", "Voir [aide][docs].\n\n[docs]: u"),
        ("Text", "2 * 3 [sic] a_b", "", "2 * 3 [sic] a_b"),
        ("Text", "*a* <b> &amp;", "", r"\*a\* \<b> \&amp;"),
        ("**Text**", "- x", "", "**- x**"),
        ("Text", "1. Mai", "", r"1\. Mai"),
        ("a | 1\n-|-", "x | y", "", "x \\| y | 1\n-|-"),
        ("a *b* *c*", "x", "0-0 1-0 2-0", "<em>x</em><em></em>"),
    ],
)
def test_markup_follows_its_words_and_text_stays_text(source, translation, links, expected):
    assert translate(source, "markdown", says(translation, links)) == expected


def test_wrapping_never_starts_a_new_block():
    words = " ".join(f"{'x' * 36} {word}" for word in ("-", "1.", "#", ">", "===", "+"))
    output = translate("> one\n> two\n", "markdown", says(words))
    assert output.count("\n> ") == 5
    blocks = [token.type for token in MarkdownIt().parse(output) if token.nesting == 1]
    assert blocks == ["blockquote_open", "paragraph_open"]


def test_nesting_beyond_the_limit_is_refused_and_not_dropped():
    with pytest.raises(InputError, match="nested"):
        texts(">" * 150 + " text", "markdown")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("---\n\ntitle: a\n---\nb\n", "---\n\ntitle: a\n---\nB\n"),
        ("see https://a.com/_x_/y now\n", "SEE https://a.com/_x_/y NOW\n"),
        ("![a cat](c.png)\n\nsee ![a dog](d.png) now\n", "![A CAT](c.png)\n\nSEE ![A DOG](d.png) NOW\n"),
        ("![cat]\n\n[cat]: c.png\n", "![CAT][cat]\n\n[cat]: c.png\n"),
        (":::tip hot\nbody\n:::\n", ":::tip HOT\nBODY\n:::\n"),
        (":::tip[hot]\nbody\n:::\n", ":::tip[HOT]\nBODY\n:::\n"),
        ('!!! note "hot"\n\n    body\n\nc\n\n    code\n', '!!! note "HOT"\n\n    BODY\n\nC\n\n    code\n'),
        ("> [!TIP] hot\n> body\n", "> [!TIP] HOT\n> BODY\n"),
        ("[a](#b-c-1)\n# b, c\n# b c\n", '[A](#b-c-1)\n# B, C\n# B C<a id="b-c-1"></a>\n'),
    ],
)  # fmt: skip
def test_what_surrounds_the_running_text(text, expected):
    assert translate_all(text, "markdown") == expected


@pytest.mark.parametrize("anchor", ["un-député", "un-depute", "un-d%C3%A9put%C3%A9"])
def test_an_edited_heading_keeps_the_anchor_that_is_linked_to(anchor):
    draft = f"# Un député\n\n# Un ami\n\nVoir [ici](#{anchor}) et [là](#un-ami).\n"
    edited = write(drafted(draft, draft, "markdown"), replacing("Un député", "Une députée"), "fr")
    assert edited == draft.replace("Un député", f'Une députée<a id="{unquote(anchor)}"></a>')
