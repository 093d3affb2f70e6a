"""Quicker equals of the textbook."""
