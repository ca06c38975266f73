"""The Resolver seam: who and what each mention stands for."""
