"""Labs: controls above one figure, which is redrawn whenever a control changes.

What they share:

lab        the controls, the errors, and the picture that is saved
playing    labs that move in time; `trials` also keeps the earlier curves, and `descent` steps them
stage      draws a frame quickly; `browser` shows it, and `controls` makes the sliders

The labs, by chapter:

1          surface, rates, own_pictures
2          backprop, playground
3          scale
4          optimizers, filters, features, confusion
5          race
6          teach
"""
