"""Run by check_weblate.py in Weblate's Python. Its models are not saved, so it needs no database."""

import json
import sys

import django

django.setup()

from django.core.cache import cache  # noqa: E402
from weblate.lang.models import Language, Plural  # noqa: E402
from weblate.machinery.deepl import DeepLTranslation  # noqa: E402
from weblate.machinery.libretranslate import LibreTranslateTranslation  # noqa: E402
from weblate.trans.models import Component, Project, Translation, Unit  # noqa: E402

SETTINGS = {"url": sys.argv[1], "key": "any", "formality": "default"}
PROJECT = Project(id=1, slug="shop")
BATCH = {
    "I bought a table.": "",
    "It is green.": "",
    "Hello %(name)s, you have %(count)d files.": "python-format",
    "The <b>red</b> car & the bus are late.": "safe-html",
}


def language(code):
    made = Language(code=code)
    made.plural = Plural(language=made)
    return made


def units(texts, code="fr", glossary=""):
    english, target = language("en"), language(code)
    component = Component(id=1, project=PROJECT, source_language=english, file_format="po")
    translation = Translation(id=1, component=component, language=target, plural=target.plural)
    # This is where Weblate keeps the terms that it has read from its database.
    cache.set(PROJECT.get_glossary_tsv_cache_key(english, target), glossary)
    made = [Unit(translation=translation, source=text, flags=BATCH.get(text, "")) for text in texts]
    for unit in made:
        unit.source_unit = unit
    return made


def suggestion(service, text, **details):
    ((best,),) = service.translate(*units([text], **details))
    return best["text"]


def automatic(service):
    batch = units(BATCH)
    service.batch_translate(batch)
    return [unit.machinery["translation"][0] for unit in batch]


deepl, libre = DeepLTranslation(SETTINGS), LibreTranslateTranslation(SETTINGS)
said = {
    "form errors": [one.settings_form(type(one), SETTINGS).errors for one in (deepl, libre)],
    "informal": suggestion(deepl, "Do you have a dog?", code="fr@informal"),
    "formal": suggestion(deepl, "Do you have a dog?", code="fr@formal"),
    "DeepL": automatic(deepl),
    "LibreTranslate": automatic(libre),
}
for step, term in (("first", "appareil"), ("second", "engin")):
    glossary = f"machine\t{term}"
    said[f"{step} glossary"] = suggestion(deepl, "We received the machine.", glossary=glossary)
    said[f"stored {step}"] = deepl.list_glossaries()
json.dump(said, sys.stdout)
