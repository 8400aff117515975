"""Results in words: facts go in, and whole sentences come out.

Each file has one topic, with its wording at the top. The code below only picks a template and fills its named slots.
A slot takes a name, a number, a list or a whole clause, and finished text is never edited.
"""
