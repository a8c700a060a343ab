"""The `tdref` command: one module for each subcommand."""
