"""Chapter 4: networks as stacks of layers, trained on mini-batches, as a framework does it.

`readers` feed a `trainer`, which runs a `network` of `layers` and steps an optimiser.
"""
