import pytest

from docdecoder.cli import display


def test_the_time_left_ignores_the_time_spent_loading(monkeypatch, capsys):
    times = iter([600, 615, 630, 660, 700])
    monkeypatch.setattr(display.time, "monotonic", lambda: next(times))
    with display.progress_bar("translating", 1000) as advance:
        for amount in (1, 150, 149, 300, 399.9):
            advance(amount)
    monkeypatch.undo()
    assert capsys.readouterr().err.splitlines() == [
        "docdecoder: translating: 30%, about 0:01:10 left",
        "docdecoder: translating: 60%, about 0:00:40 left",
    ]


@pytest.mark.parametrize("command", [(), ("translate",), ("check",), ("train", "lm")])
def test_help_shows_no_value_for_a_switch(command, cli):
    shown = cli(*command, "--help").out
    assert "--help" in shown and "bool" not in shown.lower()
