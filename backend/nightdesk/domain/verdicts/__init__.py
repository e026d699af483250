"""What the judge is asked about one item, what it answers, and the scores that follow."""
