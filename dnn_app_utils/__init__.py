"""The companion to the course: `import dnn_app_utils as dnn`.

ops        the maths, as forward and backward pairs
dense      chapters 1 to 3: explicit caches and full-batch descent
nets       chapter 4: layers, optimisers, readers, the trainer and checkpoints
data       the course's data sets, and your own pictures and files
runs       whole jobs: train a named model, label a picture file
classroom  plots, labs and exercises
teaching   open, copy, present and grade the notebooks

A module is loaded when one of its names is first used, so a script never loads matplotlib.
"""

from importlib import import_module
from typing import Any

_EXPORTS = {
    "ops.activations": "sigmoid sigmoid_backward relu relu_backward tanh tanh_backward softmax",
    "ops.linear": "linear_forward linear_backward",
    "ops.updates": "descent_step momentum_step",
    "ops.shapes": "output_size conv_arithmetic",
    "ops.loops": "conv_loops conv_loops_backward max_pool_loops max_pool_loops_backward",
    "ops.convolution": "patches conv_forward conv_backward",
    "ops.pooling": "max_pool_forward max_pool_backward",
    "ops.costs": "balanced_weights",
    "ops.scores": "score",
    "dense.initialization": "initialize_parameters initialize_scaled",
    "dense.propagation": "logistic_gradients logistic_model shallow_model deep_model",
    "dense.descent": "update_parameters descend",
    "dense.public": "flatten initialize_parameters_deep linear_activation_forward "
    "linear_activation_backward L_model_forward L_model_backward compute_cost "
    "predict probabilities",
    "dense.fit": "fit",
    "dense.gradient_check": "gradient_check numerical_gradient",
    "layer_model": "L_layer_model",
    "nets.layers": "Dense Conv MaxPool GlobalAveragePool BatchNorm ReLU Sigmoid",
    "nets.network": "Network",
    "nets.models": "softmax_regression mlp lenet catnet from_dense",
    "nets.optimizers": "Momentum Adam cosine_schedule",
    "nets.readers": "reader shuffle batch",
    "nets.augmentation": "Distortion augment",
    "nets.events": "EndBatch EndPass best_pass",
    "nets.trainer": "Trainer",
    "nets.checkpoints": "Checkpoint save_checkpoint load_checkpoint",
    "data.cats": "load_data load_cats",
    "data.mnist": "load_mnist",
    "data.imageset": "ImageSet",
    "data.sets": "load_images",
    "data.pictures": "load_photo",
    "data.digits": "load_digit",
    "data.points": "load_points",
    "data.copies": "copies",
    "data.locations": "shipped",
    "runs.recipes": "Recipe RECIPES",
    "runs.train": "train",
    "runs.folder": "new_run_folder",
    "runs.classify": "classify",
    "classroom.curves": "plot_curves plot_costs LiveCurves",
    "classroom.pictures": "show_pictures show_examples show_mistakes show_weights "
    "print_mislabeled_images",
    "classroom.plane": "show_points",
    "classroom.reports": "show_source show_table plot_scores scoreboard published_run",
    "classroom.suspects": "SUSPECTS",
    "classroom.labs.rates": "RateLab ArchitectureLab OptimizerLab",
    "classroom.labs.playground": "Playground",
    "classroom.labs.scale": "ScaleLab",
    "classroom.labs.filters": "KernelLab ShapeLab FeatureLab",
    "classroom.labs.confusion": "ConfusionLab",
    "classroom.labs.own_pictures": "UploadLab DrawingLab",
    "classroom.exercises.workbook": "Workbook check",
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
