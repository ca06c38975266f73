"""The pronoun network with latent anaphora."""
