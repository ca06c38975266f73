"""The `pronoun` feature, and its network with latent anaphora."""
