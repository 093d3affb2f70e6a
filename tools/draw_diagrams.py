"""Draw the course's diagrams and sample pictures into images/.

python tools/draw_diagrams.py
"""

from pathlib import Path

from diagrams import dense, graphs, nets, samples, training

IMAGES = Path(__file__).resolve().parents[1] / "images"
DRAWINGS = [
    dense.flatten,
    dense.neuron,
    dense.descent,
    dense.hidden_layer,
    dense.forward_backward,
    graphs.paths,
    graphs.graph,
    dense.deep_network,
    dense.span,
    nets.training_loop,
    nets.convolution,
    nets.padding_stride,
    nets.channels,
    nets.pooling,
    nets.patches,
    nets.lenet,
    training.dropout,
    training.batch_norm,
    training.residual_block,
    training.transfer,
    samples.sample_cat,
    samples.sample_digit,
]

if __name__ == "__main__":
    for draw in DRAWINGS:
        draw().save(IMAGES / f"{draw.__name__}.png")
