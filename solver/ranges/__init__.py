"""Range text, such as "22+,A9+,A8:0.34": how often each hand goes in, as players write it."""

from solver.ranges.parsing import parse_player_range, parse_range, read_range_file
from solver.ranges.writing import (
    MAX_EXCEPTIONS,
    describe_range,
    format_range,
    rough_range,
    threshold_text,
)

__all__ = [
    "MAX_EXCEPTIONS",
    "describe_range",
    "format_range",
    "parse_player_range",
    "parse_range",
    "read_range_file",
    "rough_range",
    "threshold_text",
]
