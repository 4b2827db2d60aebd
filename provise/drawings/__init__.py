"""The graph compiler, and a module for each family of drawings.

A family's module holds its components, the words that ask for it, and its painters.
"""
