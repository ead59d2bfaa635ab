"""The club's calendar: which series there are, which are over, and what races next."""
