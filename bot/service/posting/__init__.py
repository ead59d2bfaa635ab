"""The weekly post: when it is due, what it says, and sending it exactly once."""
