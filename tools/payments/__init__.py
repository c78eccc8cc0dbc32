"""What the checks of payments and cards share."""
