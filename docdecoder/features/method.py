"""A profile's [method] table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Method:
    """How hypotheses and antecedents are found."""

    beam: int = 4  # of the NMT model
    reinflect: bool = True  # add rule-made variants and recombine hypotheses
    lattice: bool = False  # replace the beam by a second pass over a gender-inflection lattice
    greedy: bool = False  # rerank sentence by sentence, in place of annealing
    antecedents: str = "latent"  # for the pronoun network
    pronoun_network: str = ""  # a weights file, in place of the shipped one
    forms: str = ""  # a file of the user's own gendered word forms
