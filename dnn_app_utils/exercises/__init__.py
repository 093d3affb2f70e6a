"""The exercises: judge a student's function, say what is wrong with it, and train with it.

workbook     `Workbook` and `check`, which the notebooks call
exercise     what an exercise consists of; `chapter1` to `chapter4` list them for `catalog`
judging      pass or fail, from `trials` (run it), `forms` (its layout) and `diagnosis` (its values)
describing   arrays and crashes in words
freezing     an answer, kept as it was when it passed
source       solutions, from the library's own source, and answers from saved notebooks
"""

from .source import solution

__all__ = ["solution"]
