"""Values and crashes in words. Nothing here depends on the machine, so saved output stays true."""

import linecache
import re
from inspect import ismodule
from numbers import Real
from traceback import walk_tb
from typing import Any

import numpy as np

TIPS = {  # words in an error's message, and what they usually mean
    "converted to Python scalars": "math's functions take one number. NumPy's take arrays.",
    "bitwise_xor": "In Python, a power is written **, not ^.",
    "truth value of an array": "if and max() take one number. np.where and np.maximum take arrays.",
    "'tuple'": "Remember that the course's forward functions return a pair: the value and a cache.",
    "as a data type": "A shape is one argument, in brackets of its own: np.zeros((rows, columns)).",
    "be broadcast together": "The shapes don't line up. Check each axis, keepdims, and * or @.",
    "attribute 'ln'": "NumPy's name for ln is np.log.",
    "element with a sequence": "An entry holds one number. b[f] is a row; b[f, 0] is a number. "
    "Python's sum adds along one axis only, and np.sum adds everything.",
    "could not broadcast": "Both sides of = need one shape. Does each slice have the right end?",
    "to a scalar index": "An axis or an index is one whole number. "
    "To compare entry by entry, use np.maximum, and not np.max.",
    "Generator' object has no attribute 'randn'": "Use random.standard_normal((rows, columns)).",
    "(expected 3, got 2)": "A layer's cache is a pair. Its first item is the linear step's cache.",
    "'Node'": "A node's array is its .value. Work out values and gradients with those.",
    "Cannot cast ufunc": "/= can't put fractions in an array of integers. Make a new array.",
}


def describe(value: Any) -> str:
    """What kind of thing a value is, in a few words."""
    if isinstance(value, np.ndarray):
        kind = "" if value.dtype.kind in "iuf" else f" and type {value.dtype}"
        return f"an array of shape {value.shape}{kind}"
    if isinstance(value, dict):
        return f"a dictionary of {', '.join(map(str, value))}" if value else "an empty dictionary"
    if isinstance(value, tuple | list):
        small = len(value) < 6 and all(isinstance(item, int) for item in value)
        return str(value) if small else f"a {type(value).__name__} of {len(value)}"
    if isinstance(value, Real):
        return str(round(float(value), 4) if isinstance(value, float | np.floating) else value)
    return repr(value) if value is None or isinstance(value, str) else f"a {type(value).__name__}"


def show(name: str, value: Any) -> str:
    """One indented `name = value`, with the numbers themselves if they are few."""
    if isinstance(value, dict | tuple) and len(value) <= 4:
        keys = value if isinstance(value, dict) else range(len(value))
        return "\n".join(show(f"{name}[{key!r}]", value[key]) for key in keys)
    if not isinstance(value, np.ndarray) or value.size > 24:
        return f"  {name} = {describe(value)}"
    if value.ndim == 4:  # leave out the axes of length 1
        name += f"[{', '.join('0' if n == 1 else ':' for n in value.shape)}]"
        value = value.squeeze()
    start = f"  {name} = "
    width = max((len(f"{x + 0:.5g}") for x in value.flat), default=0)
    numbers: Any = {"all": lambda x: f"{x + 0:{width}.5g}"}  # adding 0 turns -0 into 0
    text = np.array2string(value, 100, prefix=start, threshold=100, formatter=numbers)
    return start + re.sub(r"\n\s*\n", "\n", text)


def crash(error: BaseException, headline: str = "") -> str:
    """The error, the last line of the student's that ran, and what its variables held."""
    words = re.sub(r" at 0x\w+| \([^()]*[/\\][^()]*\.py\)", "", str(error).strip())
    if "matmul" in words and "mismatch" in words:
        words = "in P @ Q, P must have as many columns as Q has rows"
    if isinstance(error, SyntaxError):
        words = (
            f"{error.msg}\non line {error.lineno} of its cell:\n    {(error.text or '').strip()}"
        )
    lines = [headline or f"It stopped with {type(error).__name__}: {words}".removesuffix(": ")]
    frames = [
        f for f in walk_tb(error.__traceback__) if f[0].f_globals.get("__name__") == "__main__"
    ]
    if frames:
        frame, number = frames[-1]
        text = linecache.getline(frame.f_code.co_filename, number).strip()
        named = [f for f, _ in frames if not f.f_code.co_name.startswith("<")] or [frame]
        code = named[-1].f_code
        lines += [f"on line {number - code.co_firstlineno + 1} of {code.co_name}:", f"    {text}"]
        variables = {**named[-1].f_locals, **frame.f_locals}
        variables = {name: value for name, value in variables.items() if not ismodule(value)}
        used = dict.fromkeys(re.findall(r"(?<![\w.])[^\W\d]\w*", text.partition("#")[0]))
        lines += [f"  {name} is {describe(variables[name])}" for name in used if name in variables]
    lines += [tip for sign, tip in TIPS.items() if sign in words]
    return "\n".join(line for line in lines if line.strip())
