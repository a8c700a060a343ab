"""Run a submission on probe environments, and record what it does."""
