"""What every output says, so that they all say the same."""
