"""The checker's error rates, on generated submissions: `python -m tests.campaign`."""
