def greeted(world):
    """A conversation with one reply, which nobody has fetched."""
    chat = world.chat()
    chat.post("hello")
    world.settle()
    return chat
