"""Hand-written release notes: their outline, what they mention and claim, and additions to them."""
