"""Pick one digit's strokes out of all the ink on a page."""

import numpy as np
from numpy.typing import NDArray

from .ink import Array, Mask, spread

FAINTEST = 0.07  # a stroke may fade to this much of its darkest part


def find_strokes(ink: Array, plain: Mask) -> Array:
    """The digit's own ink, evenly dark. (height, width) -> the same, all zeros if there is none"""
    digit = without_clutter(ink)
    return with_faint_parts(digit, ink, plain) if digit.any() and plain.any() else digit


def without_clutter(ink: Array) -> Array:
    """Keep the heaviest mark and the strokes near it. Drop specks and the edges of the page."""
    cell = max(1, max(ink.shape) // 100)
    coarse = pool(ink, cell)
    marks = connected(coarse > 0.3)
    if not marks:
        return np.zeros_like(ink)
    last = np.array(coarse.shape) - 1

    def weight(mark: NDArray) -> float:
        at_frame = (mark == 0).any() or (mark == last).any()
        return float((coarse[tuple(mark.T)] ** 2).sum()) * (0.2 if at_frame else 1)

    marks.sort(key=weight, reverse=True)
    digit, *others = [mark for mark in marks if weight(mark) >= 0.03 * weight(marks[0])][:30]
    while others:  # a pen lifts or skips, so one digit can be several marks
        low, high = digit.min(axis=0), digit.max(axis=0)
        gaps = [np.maximum(low - m.max(axis=0), m.min(axis=0) - high).max() for m in others]
        if min(gaps) > 0.35 * (high - low).max() + 1:
            break
        digit = np.concatenate([digit, others.pop(int(np.argmin(gaps)))])

    keep = np.zeros_like(coarse)
    keep[tuple(digit.T)] = 1
    return ink * enlarge(spread(keep, 2), cell, ink.shape)


def with_faint_parts(digit: Array, ink: Array, plain: Mask) -> Array:
    """Follow the digit's strokes to where the pen pressed lightly, and darken them there.

    Faint ink counts if it is long and narrow, joins the digit, and stands out from the page.
    That leaves out smudges, grain and ruled lines.
    """
    reach = round(1.3 * stroke_width(digit)) + 1
    narrow = (ink - spread(-spread(-ink, reach), reach)) * plain
    faintest = max(FAINTEST, 3 * float(np.quantile(narrow[plain], 0.7)))
    cell = max(1, max(ink.shape) // 100)
    coarse = pool(narrow, cell)
    firm = pool(spread(digit, 1), cell) > 0.4
    beside = spread(firm, 1)
    shortest = max(2, 0.15 * max(crop(firm).shape))

    joined, strays = np.zeros_like(coarse), np.zeros_like(coarse)
    for mark in connected((coarse > faintest) & ~firm):
        cells = tuple(mark.T)
        inner = mark[(coarse[cells] > 1.5 * faintest) & ~beside[cells]]
        if len(inner) >= shortest and np.ptp(inner, axis=0).max() >= shortest:
            (joined if beside[cells].any() else strays)[cells] = 1
    runs_off_the_page = reaches_frame(joined) and not reaches_frame(beside)
    if runs_off_the_page or joined.sum() <= (strays * (coarse < 0.4)).sum():
        return digit
    faint = narrow * enlarge(spread(joined, 1), cell, ink.shape)
    darkest = np.maximum(spread(ink, reach // 3 + 1), 2.3 * faintest)
    return np.maximum(digit, (faint / darkest) ** 2)


def connected(mask: NDArray[np.bool_]) -> list[NDArray]:
    """Group the true cells that touch. Each group is an array of (row, column)."""
    unseen = {(y, x) for y, x in np.argwhere(mask).tolist()}
    groups = []
    while unseen:
        group = [unseen.pop()]
        for y, x in group:  # the list grows as we walk along it
            touching = unseen & {(y + dy, x + dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1)}
            unseen -= touching
            group += touching
        groups.append(np.array(group))
    return groups


def reaches_frame(ink: Array) -> bool:
    return bool(max(ink[[0, -1]].max(), ink[:, [0, -1]].max()) > 0.5)


def stroke_width(ink: Array) -> float:
    """A stroke's area is its length times its width, and its outline is twice its length."""
    return float(2 * ink.sum() / np.hypot(*np.gradient(np.pad(ink, 1))).sum())


def thicken(ink: NDArray, steps: int) -> NDArray:
    """Grow the ink by a pixel a step, into a margin that must be there already.

    Taking corners every other step keeps the pen round.
    """
    for step in range(steps):
        tall = np.maximum.reduce([ink, np.roll(ink, 1, 0), np.roll(ink, -1, 0)])
        beside = tall if step % 2 else ink
        ink = np.maximum.reduce([tall, np.roll(beside, 1, 1), np.roll(beside, -1, 1)])
    return ink


def pool(ink: Array, cell: int) -> Array:
    """Shrink by keeping the most ink in each cell x cell block."""
    for axis in (0, 1):
        ink = np.maximum.reduceat(ink, np.arange(0, ink.shape[axis], cell), axis=axis)
    return ink


def enlarge(coarse: Array, cell: int, shape: tuple[int, ...]) -> Array:
    """Back from the cells of `pool` to the pixels."""
    return coarse.repeat(cell, axis=0).repeat(cell, axis=1)[: shape[0], : shape[1]]


def crop(ink: NDArray, above: float = 0.25) -> NDArray:
    rows, columns = np.nonzero(ink > above * ink.max())
    return ink[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
