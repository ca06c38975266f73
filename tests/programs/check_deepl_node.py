"""DeepL's client for Node.js, which sends forms where that for Python sends JSON."""

import subprocess
from pathlib import Path

VERSION = "1.29.0"


def test_texts_glossaries_and_documents(installed, url, tmp_path):
    install = ["npm", "install", "--prefix", ".", f"deepl-node@{VERSION}"]
    client = installed(f"deepl-node-{VERSION}", install) / "node_modules/deepl-node"
    script = Path(__file__).with_name("inside_node.js")
    subprocess.run(["node", script, client, url], cwd=tmp_path, check=True)
    assert (tmp_path / "a.fr.txt").read_text() == "Nous avons reçu l'engin."
