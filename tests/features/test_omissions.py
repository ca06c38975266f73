import pytest

from docdecoder.core.document import Segment, Span
from docdecoder.features.omissions import find_omissions


def missing(segment, translation, language):
    return [
        segment.text[slice(*one.span)] for one in find_omissions(segment, translation, language)
    ]


@pytest.mark.parametrize(
    ("language", "text", "translation", "lost"),
    [
        ("fr", "Room 12 is free.", "La salle 120 est libre.", ["12"]),
        ("fr", "It opened in 1966.", "Il a ouvert en 1996.", ["1966"]),
        ("fr", "It costs 1,250.50 euros.", "Cela coûte 1 250 euros.", ["1,250.50"]),
        ("de", "Some 300 million came.", "Etwa 30 Millionen kamen.", ["300"]),
        ("de", "Walk 20 miles.", "Geh weiter.", ["20"]),
        ("es", "Come at 6 pm.", "Ven a las 15:00.", ["6"]),
        ("fr", "See www.example.org/a.", "Voyez le site.", ["www.example.org/a"]),
        ("fr", "Write to a@example.org.", "Voyez www.example.fr.", ["a@example.org"]),
        ("fr", "See www.example.org.", "Écrivez à jo.li@mail.example.fr.", ["www.example.org"]),
        ("fr", "See www.a.org or www.b.org.", "Voyez www.a.org.", ["www.b.org"]),
        ("de", "Hello {name}, 5 left.", "Hallo {Name}.", ["{name}", "5"]),
        ("de", "Copy %s to %s.", "Kopiere %s.", ["%s"]),
    ],
)
def test_what_is_missing_or_changed(language, text, translation, lost):
    assert missing(Segment(text), translation, language) == lost


@pytest.mark.parametrize(
    ("language", "text", "translation"),
    [
        ("fr", "See https://a.example/en/help.", "Voir https://a.example/fr/aide."),
        ("fr", "See https://www.example.org.", "Voir example.org."),
        ("fr", "Write to help@example.org.", "Écrivez à aide@example.fr."),
        ("fr", "Thanks! 😀 Bye. #weekend", "Merci ! Salut. 😀 #finDeSemaine"),
        ("de", "Copy %s to %s.", "Nach %2$s: %1$s."),
        ("de", "{name} wins. Well done, {name}!", "Bravo, { name } gewinnt!"),
        ("de", "{n, plural, one {file} other {files}}", "{n, plural, one {Datei} other {Dateien}}"),
        ("fr", "It costs 1,250.50 euros.", "Cela coûte 1 250,5 euros."),
        ("es", "He has 200 cows.", "Tiene doscientas vacas."),
        ("de", "A 100-year-old man.", "Ein hundertjähriger Mann."),
        ("fr", "Wait 2.5 years.", "Attendez deux ans et demi."),
        ("es", "Some 2.8 billion people.", "Unos 2800 millones de personas."),
        ("fr", "In the 19th century.", "Au XIXe siècle."),
        ("de", "In the summer of '69.", "Im Sommer 1969."),
        ("fr", "She is in her 20s.", "Elle a la vingtaine."),
        ("de", "Open 6-8 p.m.", "Geöffnet 18–20 Uhr."),
        ("fr", "Come at 9.30pm.", "Venez à 21h30."),
        ("de", "Come at 5:30.", "Komm um halb sechs."),
        ("es", "Come at 12 pm.", "Ven a mediodía."),
        ("fr", "Due on 2024-03-05.", "Pour le 5 mars 2024."),
        ("de", "Due on 3/5/2024.", "Fällig am 5. März 2024."),
        ("de", "Due on 20.12.2012.", "Fällig am 20. Dezember 2012."),
        ("fr", "It costs 11 990 crowns.", "Il coûte 11990 couronnes."),
        ("de", "We close at 5.30.", "Wir schließen um 17:30 Uhr."),
        ("de", "Winds of 85 mph.", "Winde von 137 km/h."),
        ("es", "Expect 2 to 4 inches.", "Se esperan de cinco a diez centímetros."),
        ("fr", "He is 6-foot-6.", "Il mesure 1,98 m."),
        ("fr", "It costs $5.", "Cela coûte 4,60 €."),
        ("de", "It cost $200 billion (£150 billion).", "Es kostete 200 Milliarden Dollar."),
        ("fr", "They won 14½-13½.", "Ils ont gagné 14½-13½."),
    ],
)
def test_what_is_only_reworded(language, text, translation):
    assert missing(Segment(text), translation, language) == []


def test_inline_code_may_be_translated_but_not_dropped():
    text, code = "Type your name now.", (Span(5, 14),)
    assert missing(Segment(text, code), "Tapez.", "fr") == ["your name"]
    translated = Segment(text, code, draft_protected=(Span(6, 15),))
    assert missing(translated, "Tapez votre nom.", "fr") == []
