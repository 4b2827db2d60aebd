"""Components that read drawings, and the compiler that joins them into graphs."""
