"""The post after a race day: when it is due, what it says, and sending it exactly once."""
