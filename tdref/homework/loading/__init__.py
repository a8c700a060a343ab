"""Read a submission, find what there is to check in it, and load its definitions."""
