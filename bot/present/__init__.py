"""Records to text and charts, in the reader's language. Nothing here knows Discord's API."""
