"""The exercises: judge a student's function, say what is wrong with it, and train with it.

workbook     `Workbook` and `check`, which the notebooks call
exercise     what an exercise consists of; `chapters/` holds the course's, and `own` a lecturer's
catalog      finds an exercise by its name or its chapter
examiner     the one route to a verdict, for the check, for later chapters and for marking
freezing     writes an `answer` out as source, with all that it uses; `reading` helps it
saved        the answers in a saved notebook; `forward` finds an earlier chapter's notebooks
judging      pass or fail, from `trials` (run it), `forms` (its layout) and `diagnosis` (its values)
describing   arrays and crashes in words
credit       whose code runs in a piece of training
source       solutions, from the library's own source
"""

from .source import solution

__all__ = ["solution"]
