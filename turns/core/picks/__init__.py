"""Slots of type `pick`, whose value is chosen from options that a lookup found.

menus, values    build and number a menu; read and make a pick's value
answers          what a text picks, by way of `single_chooser`, `multiple_chooser` and `per_entry`
chooser          what those three share, with `phrases`, `lexicon` and `cues`
comparisons      "a bigger one" and "the same size", measured against what is replaced
destinations     words that point at an address on file
fallbacks        a second preference, for when the first is not on offer
records          which of the customer's records a request's words describe
relevance        which menus a message can answer, and which of its words are about them
findings         the same answers as spans of a message, for readers and grounding
resolver         the next step for a slot: offer a menu, apply a description, or refuse an option
staff_entry      a pick that staff enter as a correction

The stored records are in `turns.core.contracts.menus`, because the state holds them.
"""
