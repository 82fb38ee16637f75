"""`biomefleet train`: rounds of episodes, validation, checkpoints and the learning curve."""
