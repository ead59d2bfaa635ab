"""What the bot does unasked: posting, following and upkeep."""
