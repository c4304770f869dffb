"""The exchange: one more step of the drop game. docs/draw-guts.md gives the method."""
