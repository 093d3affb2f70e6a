"""The companion to the course: `import dnn_app_utils as dnn`.

The textbook, which is the maths as the chapters teach it:

ops        forward and backward pairs
dense      chapters 1 to 3: explicit caches and full-batch descent
nets       from chapter 4: layers, losses, the network, optimisers, readers and the trainer

And around it:

fast       quicker equals of the textbook's functions, and threads
runs       the public doors: input checks, recipes, checkpoints, scores and verdicts
data       the course's data sets, and readers for your own files
exercises  the checker and the workbook
classroom  figures and labs
cli        the `dnn-course` command

`__init__.pyi` lists the public names. A module is loaded when one of its names is first used,
so a script never loads matplotlib.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
