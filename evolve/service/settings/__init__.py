"""What an owner configures. Every change is an event."""
