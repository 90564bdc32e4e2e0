"""Verifiers that were written from docs/spec alone."""
