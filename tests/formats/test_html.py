import pytest

from docdecoder.core.errors import InputError
from tests.formats.translators import says, segments, shout, texts, translate, translate_all


@pytest.mark.parametrize(
    ("source", "translation", "links", "expected"),
    [
        (
            'She painted the <em>small wooden</em> <a href="#d">door</a> blue.',
            "Elle a peint la petite porte en bois en bleu.",
            "0-0 1-1 1-2 2-3 3-4 4-7 5-5 6-9",
            'Elle a peint la petite <a href="#d">porte</a> <em>en bois</em> en bleu.',
        ),
        (
            "A <b>red</b> <i>car</i>.",
            "Une auto rouge.",
            "0-0 1-2 2-1",
            "Une <i>auto</i> <b>rouge</b>.",
        ),
        ("See the <b>man</b>.", "Vois l'homme.", "0-0 1-1 2-2", "Vois l'<b>homme</b>."),
        (
            "Open the <a>door</a> now",
            "Ouvre la porte vite",
            "0-0 1-1 3-3",
            "Ouvre la <a>porte</a> vite",
        ),
        (
            "<b>Cats nap.</b> Go.",
            "Les chats dorment. Va.",
            "0-1 1-2",
            "<b>Les chats dorment.</b> Va.",
        ),
        ("Ask <a>Okafor</a> today", "Heute bitte Okafor", "", "Heute bitte <a>Okafor</a>"),
        ("The 1<sup>st</sup> day", "Le 1er jour", "0-0 1-1 2-2", "Le 1<sup>er</sup> jour"),
        ("a <a><img></a> <img> b", "x y", "0-0 1-1", "x <a><img></a> <img> y"),
        ("Where are<br>you going?", "Où vas-tu ?", "0-0 1-1 1-3 4-4", "Où<br>vas-tu ?"),
        ("It was<br>very late", "Il était tard", "0-0 1-1 3-2", "Il était<br>tard"),
        ("Drink H<sub>2</sub>O now", "Bois vite H2O", "", "Bois vite H<sub>2</sub>O"),
        ("Run <code>a&lt;b</code> now", "Vite, lance a<b", "", "Vite, lance <code>a&lt;b</code>"),
        ("Run <code>ls</code> now", "Lance vite", "0-0 2-1", "Lance <code>ls</code> vite"),
        ("Press <img> twice", "Appuie deux fois", "0-0 1-1 1-2", "Appuie <img> deux fois"),
        (
            "Cats<sup><a>1</a></sup> nap",
            "Chats dorment",
            "0-0 1-1",
            "Chats<sup><a>1</a></sup> dorment",
        ),
        ("a <b>b <i>c</b> d</i>", "w x y z", "0-0 1-1 2-2 3-3", "w <b>x <i>y</b> z</i>"),
        ("<a>\n  Home\n</a>", "<script>&", "", "<a>\n  &lt;script&gt;&amp;\n</a>"),
    ],
)
def test_markup_follows_its_words(source, translation, links, expected):
    assert translate(f"<p>{source}</p>", "html", says(translation, links)) == f"<p>{expected}</p>"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<title>A &amp; B</title><ul><li>One<li>Two</ul>tail", ["A & B", "One", "Two", "tail"]),
        ("<script>if (a<b) say('<p>x</p>')</script><style>p{}</style><pre>x <b>y</b></pre>", []),
        ('<div translate="no"><div>a</div>b</div><p class="x notranslate">c<p>d', ["d"]),
        ("<a>Home</a> | <a>About us</a>", ["Home", "About us"]),
        ("Ada Okafor<br>Mill Road", ["Ada Okafor", "Mill Road"]),
        ("It was<br>\nvery late.", ["It was very late."]),
        ("<td>12.5</td><td><code>x</code></td>", []),
        ("{% if a > b %}Hello {{ a.b }}{% endif %}", ["Hello {{ a.b }}"]),
    ],
)
def test_segments(html, expected):
    assert texts(html, "html") == expected


def test_code_and_untranslatable_names_are_protected():
    [segment] = segments('Type <kbd>ls -l</kbd> in <span translate="no">Big Sur</span>.', "html")
    assert [segment.text[start:end] for start, end in segment.protected] == ["ls -l", "Big Sur"]


def test_the_declared_encoding_becomes_the_one_written():
    output = translate("<meta charset=windows-1252><p title='t'>a</p>", "html", shout)
    assert output == "<meta charset=utf-8><p title='t'>A</p>"


@pytest.mark.parametrize(
    ("html", "message"),
    [
        ('<p>a\n<a href="x', ":2: .*never closed"),
        ("<p>a</p><script>\nlet b", "never closed"),
        ("&#" + "9" * 5000 + ";", "character reference"),
        ("<a " * 20_000, "never closed"),
        ("a <b>b</b>" * 1001, "over 2000 tags"),
    ],
    ids=lambda value: value[:16],
)
def test_broken_html_is_refused(html, message):
    with pytest.raises(InputError, match=message):
        texts(html, "html")


def test_deep_nesting_needs_no_recursion():
    html = "<div>" * 3000 + "a " + "<b>b " * 900 + "</b>" * 900 + "</div>" * 3000
    assert translate(html, "html", shout).lower().replace(" ", "") == html.replace(" ", "")


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ('<p class="md:flex notranslate">a</p><p class="notranslate-x">b</p>', ["b"]),
        (
            '<div translate="no">a<p translate="yes">b <i translate="no">c</i></p>d</div>e',
            ["b c", "e"],
        ),
        ("Press <button>Save</button> or <my-key>Esc</my-key>.", ["Press Save or Esc."]),
        ("<button>Save</button><button>Quit</button>", ["Save", "Quit"]),
        ("<label>Name <input></label>", ["Name"]),
    ],
)
def test_what_is_one_sentence_and_what_is_left_alone(page, expected):
    assert texts(page, "html") == expected


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("a <img src=x alt='b \"c\"' title=d> e", 'A <img src=x alt="B &quot;C&quot;" title="D"> E'),
        ('<meta name="description" content="a">', '<meta name="description" content="A">'),
        ('<meta name="viewport" content="a">b', '<meta name="viewport" content="a">B'),
        ('<textarea placeholder="a">b</textarea>', '<textarea placeholder="A">b</textarea>'),
        ('<p translate="no" title="a"><img alt="b"></p>c', '<p translate="no" title="a"><img alt="b"></p>C'),
        ('<input type="submit" name="go" value="a">b', '<input type="submit" name="go" value="a">B'),
        ('<html lang="en-GB">a', '<html lang="fr">A'),
        ("<html>a", '<html lang="fr">A'),
        ("<select><option>Red<option value=2>b", '<select><option value="Red">RED<option value=2>B'),
        ("<td>a</td><td>4,125</td>", "<td>A</td><td>4\u00a0125</td>"),
    ],
)  # fmt: skip
def test_attributes(page, expected):
    assert translate_all(page, "html") == expected


def test_an_unquoted_address_that_ends_in_a_slash_opens_its_link():
    translated = translate(
        "A <a href=/a/>red</a> car", "html", says("Une auto rouge", "0-0 1-2 2-1")
    )
    assert translated == "Une auto <a href=/a/>rouge</a>"


def test_an_ascii_page_says_when_it_has_become_utf8():
    translated = translate("<head></head>Summer", "html", says("Été"))
    assert translated == '<head><meta charset="utf-8"/></head>Été'


@pytest.mark.parametrize(
    ("english", "words", "french"),
    [
        ("<span>W</span>hen", "Quand", "<span>Q</span>uand"),
        (
            "<i><span>“W</span>hen”</i>",
            "«\u00a0Quand\u00a0»",
            "<i><span>«\u00a0Q</span>uand\u00a0»</i>",
        ),
        ('<span class="dropcap">I</span> go', "Je pars", '<span class="dropcap">J</span>e pars'),
        ("<span>I</span> go", "Je pars", "<span>Je</span> pars"),
    ],
)
def test_a_large_first_letter_stays_one_letter(english, words, french):
    assert translate(f"<p>{english}</p>", "html", says(words, "0-0")) == f"<p>{french}</p>"


def test_a_nonsensical_declaration_is_refused_or_kept():
    """Python's parser has come to read it as a comment, as browsers do."""
    try:
        assert translate("<![nonsense]>a", "html", shout) == "<![nonsense]>A"
    except InputError as error:
        assert "malformed" in str(error)
