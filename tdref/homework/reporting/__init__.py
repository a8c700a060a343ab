"""Put a finding into words for a student."""
