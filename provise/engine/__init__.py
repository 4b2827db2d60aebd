"""The one loop that runs every job."""
