"""How fast datasets arrive: three one at a time, and then ever faster, so that all are in after twelve seconds."""

import math

OPENING, OPENING_SECONDS = 3, 0.7
RISE_SECONDS = 12 - OPENING * OPENING_SECONDS
HEAD_START = 24  # the rate is proportional to the count plus this
SPEEDS = (0.125, 0.25, 0.5, 1, 2, 4, 8)


def advance(count: float, seconds: float, total: int) -> float:
    """The fractional count of datasets `seconds` later. After the opening, count + HEAD_START grows exponentially."""
    if count < OPENING + 1:
        return min(count + seconds / OPENING_SECONDS, OPENING + 1, total)
    # The growth rate per second that reaches `total` in RISE_SECONDS. The floor makes a small total finish sooner.
    growth = max(math.log((total + HEAD_START) / (OPENING + 1 + HEAD_START)) / RISE_SECONDS, 0.3)
    return min((count + HEAD_START) * math.exp(growth * seconds) - HEAD_START, total)
