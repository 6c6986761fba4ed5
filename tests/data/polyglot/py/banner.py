from py.lib.text import shout

print(shout("banner"))
