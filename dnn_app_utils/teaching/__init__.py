"""Getting the notebooks to people: open, copy, present and grade them."""
