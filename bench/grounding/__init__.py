"""How many of a strong model's correct readings does grounding reject?"""
