"""What a simulated listener hears while learning, and in what order."""
