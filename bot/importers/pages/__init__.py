"""Web pages: Sailwave's, HalSail's and any other."""
