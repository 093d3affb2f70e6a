"""The Palmer penguins, a table that comes with the course."""

from dataclasses import replace

from .files.tables import load_table
from .locations import shipped
from .table import Table


def load_penguins(target: str = "species") -> Table:
    """344 penguins, with numbers, words and gaps. Try the targets "body_mass_g" and "sex" too."""
    return replace(load_table(shipped("datasets") / "penguins.csv", target=target), name="penguins")
