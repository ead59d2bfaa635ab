"""Series tables and title chances. `standings.py` is the way in.

`entries` gathers each boat's results and points. `rules` finds the series' length and discards,
with the help of `published` and `discards`. `table` scores the races so far, `verdict` says who
has won for certain, and `titles` simulates the races that are left.

`sailed` counts a series' own races. `reached` counts its course's races, in all seasons, and so
names one moment for all of that course's series. An edition is one upload or fetch of a table.
"""
