"""Years that are far from the club's own, and so were probably never meant as years.

Examples are the start time in "13 May 1900", the class in "Laser 2000", and a slip of the keys.
"""

from collections.abc import Collection, Iterable

NEAR = 5  # years. A club that loads its old seasons one after another is never asked
NEAR_FOR_A_NEW_CLUB = 30  # which may well begin with an old season


def far_years(in_file: Iterable[int], in_club: Collection[int], this_year: int) -> set[int]:
    """Return the file's years that are far from both this year and the club's seasons.

    A year is also near if the file's other years lead up to it, as in a file of twenty seasons.
    """
    gap = NEAR if in_club else NEAR_FOR_A_NEW_CLUB
    near = {*in_club, this_year}
    far = set(in_file)
    while reached := {year for year in far if any(abs(year - other) <= gap for other in near)}:
        near |= reached
        far -= reached
    return {year for year in far if year < this_year}  # a later one is refused as the future
