"""Whole jobs: files in and out, resuming, and spreading the work over a cluster."""
