"""Text and pictures for a terminal."""
