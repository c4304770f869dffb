"""Games with one drop a deal, solved seat by seat over the tree of declarations."""
