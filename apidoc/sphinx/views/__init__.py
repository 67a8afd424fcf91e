"""What pages show, as plain values. A view holds only what its page shows, not even a line number more."""
