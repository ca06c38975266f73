"""Fitting the student to the lessons, with checkpoints."""

import logging
import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import torch

from docdecoder.core.files import atomic_output
from docdecoder.training.distillation.lessons import Lesson
from docdecoder.training.distillation.student import Examiner, Student

_log = logging.getLogger(__name__)

_BATCH_CHARACTERS = 4000  # about 900 pieces
_RATE, _HEAD_RATE = 2e-4, 1e-3
_PROJECTION_BATCHES = 150
_WARM_UP = 60  # batches
_DECAYING_SHARE = 0.6  # of the batches, the last
_WEIGHTS = {"states": 1.0, "things": 4.0, "people": 1.5, "fills": 0.5}
_CHECKPOINT_BATCHES = 250


def batches(lessons: Sequence[Lesson], chance: random.Random) -> list[list[Lesson]]:
    """One pass in random order. Lessons of like length share a batch."""
    found: list[list[Lesson]] = [[]]
    for lesson in sorted(lessons, key=lambda one: len(one.text) * chance.uniform(1, 1.03)):
        if len(found[-1]) * len(lesson.text) > _BATCH_CHARACTERS:
            found.append([])
        found[-1].append(lesson)
    return chance.sample(found, len(found))


def fit_student(student: Student, course: Sequence[list[Lesson]], checkpoint: Path) -> None:
    """It goes on from the checkpoint, if there is one."""
    examiner = Examiner()
    heads = [w for name, w in student.named_parameters() if not name.startswith("bert.")]
    body = [w for w in student.bert.parameters() if w.requires_grad]
    groups = [{"params": body, "lr": _RATE}, {"params": heads, "lr": _HEAD_RATE}]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer,
        lambda step: min((step + 1) / _WARM_UP, 1, (1 - step / len(course)) / _DECAYING_SHARE),
    )
    parts = (student, optimizer, schedule)
    if checkpoint.is_file():
        for part, state in zip(parts, torch.load(checkpoint), strict=True):
            part.load_state_dict(state)
    else:
        student.solve_projection(course[:_PROJECTION_BATCHES])
    totals: dict[str, float] = defaultdict(float)
    for step in range(schedule.last_epoch, len(course)):
        batch, chance = course[step], random.Random(step)
        losses = [examiner.losses(*one, chance) for one in zip(batch, student(batch), strict=True)]
        terms = [(name, loss) for own in losses for name, loss in own.items()]
        optimizer.zero_grad()
        torch.stack([_WEIGHTS[name] * loss for name, loss in terms]).sum().backward()
        torch.nn.utils.clip_grad_norm_(body + heads, 1.0)
        optimizer.step()
        schedule.step()
        for name, loss in terms:
            totals[name] += loss.item() / _CHECKPOINT_BATCHES
        if (step + 1) % _CHECKPOINT_BATCHES == 0:
            with atomic_output(checkpoint) as out:
                torch.save([part.state_dict() for part in parts], out)
            means = ", ".join(f"{name} {totals.pop(name, 0):.1f}" for name in _WEIGHTS)
            _log.info("batch %d of %d: %s", step + 1, len(course), means)
