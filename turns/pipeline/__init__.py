"""Takes an input through the engine to its commit. Only this layer calls models and tools."""
