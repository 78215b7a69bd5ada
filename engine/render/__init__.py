"""Cards into Discord messages, inside the platform's limits."""
