"""The exercises themselves: their cases, hints and known mistakes.

`catalog` collects each module's `EXERCISES` by the start of its name, such as "chapter4".
"""
