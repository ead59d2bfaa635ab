"""What admins and the operator do to stored results, settings and the database."""
