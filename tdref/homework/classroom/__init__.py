"""From one submission to a class: find the work, check it side by side, and write the results."""
