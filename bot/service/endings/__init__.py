"""The end of a series: noticing it, and asking an admin where the results cannot tell."""
