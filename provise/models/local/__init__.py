"""Models that run on this machine. They need the `local` extra, which is imported on first use."""
