"""The data sets of the course, and readers for your own pictures and files.

examples      what every labelled set can do; `imageset` holds pictures, and `table` rows
columns       turns a table's rows into a network's inputs
preparation   makes a new picture look as the training pictures did
copies        finds examples that are in two sets
files/        the readers

The course's own sets are `cats`, `mnist`, `penguins` and `points`. `locations` finds the files
that come with the course, and `download` fetches the cat photographs.
"""
