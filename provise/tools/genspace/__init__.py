"""GenSpace: does a generated image obey its spatial instruction?"""
