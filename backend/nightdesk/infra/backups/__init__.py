"""The parts of a backup that know no feature: the archive, and the copy of every table."""
