"""Series tables and title chances. `standings.py` is the way in."""
