"""The application: its Discord bot and terminal commands, and the service behind both."""
