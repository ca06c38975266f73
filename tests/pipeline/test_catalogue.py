import pytest

from docdecoder.pipeline import catalogue


@pytest.mark.parametrize(("name", "translators"), [("de", ["de"]), ("draft:de", [])])
def test_drafts_need_no_translation_model(name, translators, monkeypatch):
    fetched, translating = [], []
    monkeypatch.setattr(catalogue.Download, "fetch", lambda entry: fetched.append(entry.name))
    monkeypatch.setattr(catalogue, "default_model", lambda code, retry: translating.append(code))
    catalogue.prefetch(name)
    assert translating == translators
    assert "de_core_news_md" in fetched
    assert not [one for one in fetched if "opus" in one or "t5" in one or one.startswith("fr_")]
