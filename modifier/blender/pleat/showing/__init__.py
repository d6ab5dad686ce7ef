"""Shows results in the viewport and in renders."""
