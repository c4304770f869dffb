"""The people that you really play with: a notebook of hands in, and how to beat them out."""

from solver.opponents.home_table import HomeTable
from solver.opponents.notebook import Notebook, read_notebook
from solver.opponents.reader import read_table
from solver.opponents.table_file import load_table, save_table
from solver.reading.habits import Habits

__all__ = [
    "Habits",
    "HomeTable",
    "Notebook",
    "load_table",
    "read_notebook",
    "read_table",
    "save_table",
]
