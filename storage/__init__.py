"""All of the project's SQL. Every row belongs to one club."""
