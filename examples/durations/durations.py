import re

SECONDS = {"h": 3600, "m": 60, "s": 1}


def parse(text: str) -> int:
    """The seconds in a duration such as "1h30m"."""
    total = 0
    for amount, unit in re.findall(r"(\d)([hms])", text):
        total += int(amount) * SECONDS[unit]
    return total
