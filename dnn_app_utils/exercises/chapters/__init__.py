"""The exercises themselves: their cases, hints and known mistakes."""
