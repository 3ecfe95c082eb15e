"""What one person has typed. The only writer of personal data."""
