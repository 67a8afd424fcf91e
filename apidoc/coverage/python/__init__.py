"""Reading Python tests without running them: steps, their values, and a trace through each test."""
