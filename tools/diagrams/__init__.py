"""The course's diagrams, a function for each."""
