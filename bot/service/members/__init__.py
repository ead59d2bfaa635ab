"""What one member asks and says: a boat, a race, and whether they are sailing."""
