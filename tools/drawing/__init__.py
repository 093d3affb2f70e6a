"""Cartoon cats, and things that are not cats, drawn from a random generator."""
