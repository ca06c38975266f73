"""Spanish pronouns that are written onto a verb, whose stress stays where it was."""

import re

_PLAIN, _ACCENTED = str.maketrans("áéíóú", "aeiou"), str.maketrans("aeiou", "áéíóú")
# The vowel that carries each syllable: the strong one of a diphthong, or else the second.
_NUCLEUS = re.compile(r"[aeoáéíóú]|(?<![aeoáéó])[iu](?![aeiouáéíóú])")
_CLITIC = re.compile(r"[stm]e|n?os|l[eoa]s?")
# What comes before an attached "lo": an infinitive, a gerund or a command, and another pronoun.
ENCLITIC_HOST = r"(?:.*(?:[aeiáéí]r|[áé]ndo|haz|pon|ten)|.*[áéíóú].*[aen])(?:me|te|se|nos)?"


def unaccented(word: str) -> str:
    return word.translate(_PLAIN)


def accented(vowels: str) -> str:
    return vowels.translate(_ACCENTED)


def cuts(word: str) -> list[tuple[str, list[str]]]:
    """Each way to read a word as a verb, as it is written there, and one or two pronouns."""
    found = []
    for cut in range(len(word) - 2, 1, -1):
        clitics = _CLITIC.findall(word[cut:])
        if "".join(clitics) == word[cut:] and len(clitics) <= 2:
            found.append((word[:cut], clitics))
    return found


def attach(verb: str, clitics: list[str]) -> str:
    if not clitics:
        return verb
    nuclei = [found.start() for found in _NUCLEUS.finditer(verb)]
    marked = [at for at in nuclei if verb[at] != unaccented(verb[at])]
    is_penultimate = len(nuclei) > 1 and verb[-1] in "aeiouns"
    stress = marked[0] if marked else nuclei[-2 if is_penultimate else -1]
    is_hiatus = verb[stress] in "íú" and bool(set(verb[stress - 1 : stress + 2]) & set("aeo"))
    syllables_after = len(nuclei) - 1 - nuclei.index(stress) + len(clitics)
    plain = unaccented(verb)
    if syllables_after > 1 or is_hiatus:
        plain = plain[:stress] + accented(plain[stress]) + plain[stress + 1 :]
    return plain + "".join(clitics)
