"""What memory says to the model."""
