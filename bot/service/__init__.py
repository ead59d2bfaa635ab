"""The use cases, shared by the terminal and Discord. Queries are plain functions of a Context."""
