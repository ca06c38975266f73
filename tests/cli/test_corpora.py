"""Long jobs: stopping, resuming and spreading over a cluster on this machine."""

import json
import os
import signal
from pathlib import Path

import pytest

from docdecoder.pipeline import tasks
from docdecoder.pipeline.batch import BatchJob
from docdecoder.pipeline.jobs import inputs
from docdecoder.pipeline.jobs.cluster import ClusterRunner


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch):
    for module in (tasks, inputs):
        monkeypatch.setattr(module, "BATCH_SEGMENTS", 4)


def documents(report):
    return json.loads(Path(report).read_text())["documents"]


@pytest.mark.parametrize(("changed", "redone"), [((), 2), (("--seed", 2), 5)])
def test_a_stopped_job_resumes_with_the_same_output(changed, redone, cli, job, monkeypatch):
    arguments = ("translate", *job(5), "--no-cache")
    cli(*arguments, *changed, "-o", "whole.fr", "--report", "whole.json")
    calls, finish = [], BatchJob.finish

    def counted(self):
        calls.append(self)
        if len(calls) == 4:
            raise KeyboardInterrupt
        return finish(self)

    monkeypatch.setattr(BatchJob, "finish", counted)
    monkeypatch.setattr(os, "_exit", exit)
    assert cli(*arguments, "-o", "out.fr").code == 130
    assert not Path("out.fr").exists()
    assert cli(*arguments, *changed, "-o", "out.fr", "--resume", "--report", "out.json").code == 0
    assert len(calls) == 4 + redone
    assert Path("out.fr").read_bytes() == Path("whole.fr").read_bytes()
    assert documents("out.json") == documents("whole.json")
    assert not list(Path().glob(".out*"))


def test_a_cluster_that_loses_a_worker_gives_the_same_output(cli, job, monkeypatch):
    pytest.importorskip("ray")
    listing = cli("check", *job(6), "--json").out
    Path("d.json").write_text(listing.replace('"decision": null', '"decision": "reject"', 1))
    arguments = ("translate", *job(6), "--no-cache", "--confidence", 0, "--decisions", "d.json")
    alone = cli(*arguments, "--report", "alone.json")
    assert "Il est vert." in alone.out
    run, killed = ClusterRunner.run, []

    def run_and_kill(self, *arguments):
        process = self._ray.get(self._workers[0].__ray_call__.remote(lambda _: os.getpid()))
        for results in run(self, *arguments):
            if not killed:
                os.kill(process, signal.SIGKILL)
                killed.append(process)
            yield results

    monkeypatch.setattr(ClusterRunner, "run", run_and_kill)
    spread = cli(*arguments, "--ray", "local", "--report", "spread.json")
    assert killed
    assert (spread.code, spread.out) == (0, alone.out)
    assert documents("spread.json") == documents("alone.json")
