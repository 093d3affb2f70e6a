"""The public side of the textbook: check the input, do the job, and keep and judge the result.

The textbook's functions and classes, with their input checked:

dense, fit, layer_model   chapters 1 to 3, with `dense_checks`
network, trainer          from chapter 4, with `batch_checks`, `layer_checks`, `optimizer_checks`
gradient_check            a backward pass against finite differences
choosing                  which function runs: the student's, a fast equal or the plain one
notebook                  what differs in a notebook, such as Stop

A whole run. Start at `train`, which goes through these in order:

train_checks              refuse bad arguments
plan                      the data's `parts`, and one of the `recipes`; `published` has 2018's
building                  one of the `models`, or your own; `rescaled` suits a loss to a quantity
starting                  from new weights or by `resuming`; `rewinding` is for a cell run twice
job                       the passes; `quick_descent` and `digit_sets` serve particular recipes
reporter                  the progress bar, and events
failures                  did it learn? `verdicts` says why not
run                       the result, with its `scores`; `comparison` compares two

And afterwards:

checkpoints               save and load, through `descriptions` and `checkpoint_files`
folder                    a run's checkpoints, together
classify                  an answer for a new picture or row

`transfer` trains a new last layer for `resnet`, whose weights `pretrained` finds.
"""
