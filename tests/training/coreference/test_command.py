import json

from typer.testing import CliRunner

from docdecoder.analysis.coref.ranker import read_weights
from docdecoder.cli.main import app

GUM = """\
# newdoc id = {name}
# text = Kim met Jo and she left it.
1 Kim Kim PROPN _ _ 2 nsubj _ Entity=(1-person)
2 met meet VERB _ _ 0 root _ _
3 Jo Jo PROPN _ _ 2 obj _ Entity=(2-person)
4 and and CCONJ _ _ 6 cc _ _
5 she she PRON _ _ 6 nsubj _ Entity=(1-person)
6 left leave VERB _ _ 2 conj _ _
7 it it PRON _ _ 6 obj _ SpaceAfter=No
8 . . PUNCT _ _ 2 punct _ _

"""


def test_rankers_are_trained_from_a_folder_of_corpora(tmp_path):
    treebank = "".join(GUM.format(name=name) for name in "abcd").splitlines()
    sequel = {"sentence": "A box hit a cup. The _ is big.", "option1": "box", "option2": "cup"}
    files = {
        "gum/gum.conllu.gz": "\n".join(x if "#" in x else x.replace(" ", "\t") for x in treebank),
        "gum/splits.md": "## train\n * a\n * b\n * c\n * d\n",
        "dpr/train.c.txt": "Kim paid Jo since he owed money.\nhe\nKim,Jo\nKim\n",
        "gap/gap-development.tsv.gz": "",
        "winogrande/train_debiased.jsonl.gz": json.dumps({**sequel, "answer": "1"}),
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    output = tmp_path / "rankers.safetensors"
    command = ["train", "coreference", "rankers", str(tmp_path), "-o", str(output)]
    CliRunner().invoke(app, command, catch_exceptions=False)
    tensors, names = read_weights(output)
    weights = dict(zip(json.loads(names["people"]), tensors["people"], strict=True))
    assert weights["back0 subject"] > 0 > weights["back0 object"]
