"""From what a file says to what would change: a Draft is planned, previewed, then saved."""
