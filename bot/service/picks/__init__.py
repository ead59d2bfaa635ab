"""Picks: members choose a side in close duels, and score against the odds of the model."""
