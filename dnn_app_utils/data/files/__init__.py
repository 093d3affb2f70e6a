"""Readers for the files that users bring.

One picture:

pictures     any picture file, as an array
digits       a written digit, as MNIST would hold it, from its `ink` and its `strokes`

A labelled set. Start at `sets`, where `finding` and `archives` lead from a path to one of these:

folders      picture files: their `tree`, its `layouts`, and `sorting` by folder, name or `listings`
arrays, idx  HDF5 and .npz; MNIST's format
pixel_rows   a CSV file of pixels, with its `pixel_columns`; `unflatten` folds rows into pictures
tables       a table's target and `features`; `new_rows` reads more rows in the same way

What they share:

sheet        rows and columns, from a file's `text` and its `headers`
kinds        whether a column holds numbers, dates or words, by its `cells` and `words`
labels       class numbers, and with `levels`, pixels from 0 to 255
checks       missing, damaged and oversized files
"""
