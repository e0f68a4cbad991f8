"""The pages on which an admin says where events and notices go, and sees how they fared."""
