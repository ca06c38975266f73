"""The folder of a system of ours: text tables and ARPA files, named by a moses.ini."""

from pathlib import Path

from docdecoder.core.files import atomic_output

SYSTEM_VERSION = 1
SETTINGS_FILE = "moses.ini"

_TEMPLATE = """\
[docdecoder]
version={version}
source-language={source}
target-language={target}

[input-factors]
0

[mapping]
0 T 0

[distortion-limit]
6

[feature]
{features}

[weight]
{weights}
"""


def write_settings(
    folder: Path,
    languages: tuple[str, str],
    *,
    phrase_table: str,
    word_model: str,
    reordering_table: str | None = None,
    bilingual_model: str | None = None,
    class_model: str | None = None,
    classes: str | None = None,
) -> Path:
    """Write the folder's moses.ini, with untuned weights. File names are relative to the folder."""
    features = [
        ("UnknownWordPenalty", "UnknownWordPenalty0", "", "1"),
        ("WordPenalty", "WordPenalty0", "", "-1"),
        ("PhrasePenalty", "PhrasePenalty0", "", "0.2"),
        ("Distortion", "Distortion0", "", "0.3"),
        (
            "PhraseDictionaryMemory",
            "TranslationModel0",
            f" num-features=4 table-limit=20 path={phrase_table}",
            "0.2 0.2 0.2 0.2",
        ),
        ("KENLM", "LM0", f" path={word_model}", "0.5"),
    ]
    if reordering_table:
        settings = f" num-features=6 type=wbe-msd-bidirectional-fe-allff path={reordering_table}"
        features.append(
            ("LexicalReordering", "LexicalReordering0", settings, " ".join(["0.3"] * 6))
        )
    if bilingual_model:
        features.append(("BilingualTokenLM", "BilingualLM0", f" path={bilingual_model}", "0.1"))
    if class_model:
        features.append(("ClassLM", "ClassLM0", f" path={class_model} classes={classes}", "0.1"))

    text = _TEMPLATE.format(
        version=SYSTEM_VERSION,
        source=languages[0],
        target=languages[1],
        features="\n".join(f"{kind} name={name}{settings}" for kind, name, settings, _ in features),
        weights="\n".join(f"{name}= {weights}" for _, name, _, weights in features),
    )
    with atomic_output(folder / SETTINGS_FILE) as out:
        out.write(text.encode())
    return folder / SETTINGS_FILE
