"""A club's web pages: what they hold, where they lie, and how they reach the club's hosting."""
