"""What members ask: odds, the fleet, one boat, and how the forecasts have scored."""
