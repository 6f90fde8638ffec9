"""The demo: an invented newsroom, public studies made of ordinary protocols, and two simulated ones with results."""
