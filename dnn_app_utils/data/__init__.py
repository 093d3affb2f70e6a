"""The data sets of the course, and readers for your own pictures and files."""
