from py.lib.text import shout

assert shout("a") == "A"
