"""Translate the model-written letter beside this script, and print what the context changed."""

from pathlib import Path

from docdecoder import Translator

letter = Path(__file__).with_name("letter.txt").read_text(encoding="utf-8")
translation = Translator("fr", model="google-t5/t5-small").translate(letter)

print(translation.text)
for change in translation.changes:
    print(f"{change.seed}\n  -> {change.result}\n     {'; '.join(change.reasons)}")
