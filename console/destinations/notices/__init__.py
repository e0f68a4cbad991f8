"""What staff are told by e-mail and chat: that something waits, and where. Nothing about a customer."""
