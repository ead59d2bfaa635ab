"""The Discord side: the only code that imports discord.py and APScheduler."""
