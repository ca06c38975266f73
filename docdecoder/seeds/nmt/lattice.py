"""Saunders, Sallis and Byrne's second pass: a beam search held to a gender-inflection lattice.

CTranslate2 has no hook for constraints, so this runs the same model in Transformers.
"""

from collections.abc import Callable, Sequence

import regex

from docdecoder.core.conversion import original_folder
from docdecoder.seeds.nmt.engine import Output
from docdecoder.seeds.nmt.families import END, UNKNOWN, Family, decode

_WORD = regex.compile(r"[\p{L}]+['’]?")
_MOST_SPELLINGS = 24  # of the text between two spaces

Slot = list[tuple[int, ...]]  # the piece numbers of each spelling


def lattice(text: str, other_genders: Callable[[str], Sequence[str]]) -> list[list[str]]:
    """For each stretch between spaces, its spellings in every gender, the original first."""
    slots = []
    for chunk in text.split():
        spellings = [chunk]
        for match in reversed(list(_WORD.finditer(chunk))):
            spellings += [
                spelling[: match.start()] + form + spelling[match.end() :]
                for spelling in spellings
                for form in other_genders(match[0])
            ]
        slots.append(list(dict.fromkeys(spellings))[:_MOST_SPELLINGS])
    return slots


def allowed_pieces(slots: Sequence[Slot], prefix: Sequence[int], end: int) -> list[int]:
    """The pieces that can follow a prefix on some path through the lattice."""
    states: set[tuple[int, tuple[int, ...]]] = {(0, ())}  # (slot, pieces written of it)
    for piece in prefix:
        following = set()
        for slot, written in states:
            written = (*written, piece)
            for spelling in slots[slot] if slot < len(slots) else ():
                if spelling[: len(written)] == written:
                    following.add((slot + 1, ()) if spelling == written else (slot, written))
        states = following
    allowed = {
        spelling[len(written)]
        for slot, written in states
        if slot < len(slots)
        for spelling in slots[slot]
        if len(spelling) > len(written) and spelling[: len(written)] == written
    }
    if not states or (len(slots), ()) in states:
        allowed.add(end)
    return sorted(allowed)


class LatticeSearch:
    def __init__(self, name: str, family: Family, *, device: str, threads: int) -> None:
        import torch
        from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
        from transformers.utils import logging

        logging.set_verbosity_error()
        logging.disable_progress_bar()
        torch.set_num_threads(threads)
        folder = original_folder(name)
        self._tokenizer = AutoTokenizer.from_pretrained(folder)
        self._model = AutoModelForSeq2SeqLM.from_pretrained(folder).to(device).eval()
        self._family = family

    def search(self, source: str, spellings: Sequence[Sequence[str]], beam: int) -> list[Output]:
        """The best paths, by log probability per piece."""
        import torch

        number = self._tokenizer.convert_tokens_to_ids
        encode = self._family.target_subwords.encode
        slots: list[Slot] = [[(number(tag),)] for tag in self._family.target_prefix]
        slots += [[tuple(number(encode(text) or [UNKNOWN])) for text in slot] for slot in spellings]
        end = number(END)
        found = self._model.generate(
            torch.tensor([number(self._family.source_pieces(source))], device=self._model.device),
            # The first number of a prefix is the decoder's start token.
            prefix_allowed_tokens_fn=lambda _, prefix: allowed_pieces(
                slots, prefix[1:].tolist(), end
            ),
            num_beams=max(2, beam),
            num_return_sequences=beam,
            max_new_tokens=1 + sum(max(map(len, slot)) for slot in slots),
            forced_eos_token_id=None,  # or else Marian gives the longest path its end for free
            do_sample=False,
            length_penalty=1.0,
            renormalize_logits=False,
            return_dict_in_generate=True,
            output_scores=True,
        )
        outputs = []
        for numbers, per_piece in zip(
            found.sequences.tolist(), found.sequences_scores.tolist(), strict=True
        ):
            # A lattice with fewer paths than the beam leaves places with hopeless scores.
            if end in numbers[1:] and per_piece > -1e4:
                path = numbers[1 + len(self._family.target_prefix) : numbers.index(end, 1) + 1]
                text = decode(self._tokenizer.convert_ids_to_tokens(path))
                outputs.append(Output(text, per_piece * len(path), len(path)))
        return outputs
