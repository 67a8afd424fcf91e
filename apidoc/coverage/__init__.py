"""What is claimed, implemented and tested, read from sources as facts; and exported symbols."""
