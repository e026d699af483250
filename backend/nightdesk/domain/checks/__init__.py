"""A check has the judge go through a workspace's items: by hand or on a schedule, within a cap."""
