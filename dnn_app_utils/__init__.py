"""A course on neural networks."""
