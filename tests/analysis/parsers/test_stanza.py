"""Stanza's real pipeline, on tiny models that are trained here."""

import json

import pytest

from docdecoder.languages.registry import language_of

stanza = pytest.importorskip("stanza")

from stanza.models import parser, tagger, tokenizer  # noqa: E402
from stanza.models.coref.coref_chain import CorefChain, CorefMention  # noqa: E402

from docdecoder.analysis.parsers.stanza import StanzaAnalyzer, stanza_chains  # noqa: E402
from docdecoder.analysis.syntax import Sentence, Word, WordRef  # noqa: E402

NOUNS = {"Die Lampe": "Fem", "Der Tisch": "Masc", "Das Haus": "Neut"}
TREEBANK = "".join(
    f"# text = {phrase} steht.\n"
    f"1\t{phrase[:3]}\tder\tDET\tA\tGender={gender}\t2\tdet\t_\t_\n"
    f"2\t{phrase[4:]}\t{phrase[4:]}\tNOUN\tN\tGender={gender}\t3\tnsubj\t_\t_\n"
    "3\tsteht\tstehen\tVERB\tV\t_\t0\troot\t_\tSpaceAfter=No\n"
    "4\t.\t.\tPUNCT\tP\t_\t3\tpunct\t_\t_\n\n"
    for phrase, gender in [*NOUNS.items()] * 4
)


def train_tokenizer(folder, common):
    text = " ".join(f"{phrase} steht." for phrase in [*NOUNS] * 4)
    # 1 ends a token and 2 a sentence.
    ends = zip(text, text[1:] + " ", strict=True)
    labels = "".join("2" if this == "." else "1" if after in " ." else "0" for this, after in ends)
    for name, content in [("text", text), ("labels", labels), ("mwt", "[]")]:
        (folder / name).write_text(content)
    options = "--steps 60 --eval_steps 60 --emb_dim 8 --hidden_dim 8 --lr0 0.03 --max_seqlen 50"
    options += " --batch_size 4 --tok_noise 0 --unit_dropout 0 --dropout 0"
    files = {
        "txt_file": "text",
        "label_file": "labels",
        "mwt_json_file": "mwt",
        "conll_file": "out",
    }
    files |= {"dev_txt_file": "text", "dev_label_file": "labels", "dev_conll_gold": "treebank"}
    paths = [f"--{option}={folder / name}" for option, name in files.items()]
    tokenizer.main([*common("tokenize"), *options.split(), *paths])


@pytest.fixture(scope="module")
def analyzer(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stanza")
    (folder / "treebank").write_text(TREEBANK)

    def common(processor):
        place = [f"--save_dir={folder / 'de' / processor}", "--save_name=tiny.pt"]
        return [*place, "--lang=de", "--shorthand=de_tiny", "--cpu"]

    train_tokenizer(folder, common)
    options = "--no_pretrain --no_char --hidden_dim 16 --deep_biaff_hidden_dim 16 --num_layers 1"
    options += " --word_emb_dim 16 --tag_emb_dim 8 --word_cutoff 0 --word_dropout 0 --dropout 0"
    options += " --lr 0.03 --max_steps 40 --eval_interval 40 --no_second_optim --augment_nopunct 0"
    data = [f"--train_file={folder / 'treebank'}", f"--eval_file={folder / 'treebank'}"]
    tagger.main([*common("pos"), *options.split(), *data, "--composite_deep_biaff_hidden_dim=8"])
    parser.main([*common("depparse"), *options.split(), *data, "--optim=adam", "--no_checkpoint"])
    packages = {"tokenize": "tiny", "pos": "tiny", "lemma": "identity", "depparse": "tiny"}
    german = {processor: {package: {}} for processor, package in packages.items()}
    german["packages"] = {"default": packages}
    (folder / "resources.json").write_text(json.dumps({"de": german}))
    return StanzaAnalyzer(language_of("de").parsing, folder)


def test_sentences_words_and_trees(analyzer):
    (first, second), nothing = analyzer.split(["Die Lampe steht.  Das Haus\nsteht.", " "])
    assert nothing == []
    assert first.words[1] == Word("Lampe", 4, 9, "Lampe", "NOUN", {"Gender": "Fem"}, 2, "nsubj")
    assert [(word.form, word.head) for word in second.words] == [
        ("Das", 1),
        ("Haus", 2),
        ("steht", -1),
        (".", 2),
    ]


def test_given_tokens_are_kept(analyzer):
    (sentence,) = analyzer.parse(["Der Tisch steht."], tokenized=True)
    assert [word.form for word in sentence.words] == ["Der", "Tisch", "steht."]


def test_chains_are_joined_across_windows():
    words = (Word("The", 0, 3, head=1), Word("cook", 4, 8, upos="NOUN"))
    lengths = []

    def resolver(document):
        lengths.append(len(document.sentences))
        mentions = [CorefMention(number, 0, 2) for number in range(len(document.sentences))]
        document.coref = [CorefChain(0, mentions, "The cook", 0)]
        return document

    chains = stanza_chains([Sentence("The cook", words)] * 95, resolver)
    assert chains == [tuple(WordRef(number, 1) for number in range(95))]
    assert max(lengths) < 95
