"""aid-8, a temporal convolutional network."""
