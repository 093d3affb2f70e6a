"""Whole jobs, shared by the notebooks and the command line: train a named model, label a file.

This is where `data` meets `dense` and `nets`.
"""
