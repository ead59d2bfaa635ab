"""The bot in Discord: `commands/` that members type, `buttons/` that they press, and `jobs/`."""
