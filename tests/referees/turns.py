"""Who is asked to declare, sharing no code with the engine.

`declared` is every declaration so far in the order made, true for in. A second chance goes to
everyone before the lone player, even once one of them has come in, and there is never a third.
With `second_chance = "dealer"` it is given only when the lone player is in the last seat.
"""


def seats_asked(seats, declared, second_chance=False):
    """The seats to be asked, in order, as far as the declarations so far tell."""
    first_time = [bool(choice) for choice in declared[:seats]]
    alone = len(first_time) == seats and sum(first_time) == 1
    if second_chance and alone and (second_chance != "dealer" or first_time[-1]):
        return [*range(seats), *range(first_time.index(True))]
    return list(range(seats))


def next_to_declare(seats, declared, second_chance=False):
    """The seat to ask now, or None when the declaring is over."""
    waiting = seats_asked(seats, declared, second_chance)[len(declared) :]
    return waiting[0] if waiting else None


def who_is_in(seats, declared, second_chance=False):
    """Each seat's last word, once the declaring is over."""
    last_word = dict(zip(seats_asked(seats, declared, second_chance), declared, strict=True))
    return [bool(last_word[seat]) for seat in range(seats)]
