"""Run folders and the reply cache."""
