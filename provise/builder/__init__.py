"""Making protocols, and measuring them before they measure anything else."""
