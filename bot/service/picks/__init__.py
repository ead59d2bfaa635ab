"""Picks: members choose a side in close duels, and score more the longer the odds."""
