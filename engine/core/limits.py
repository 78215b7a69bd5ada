"""The bounds past which a command is refused at once."""

MAX_FIGHTERS = 200
MAX_DICE = 200
MAX_RATING = 100
MAX_NUMBER = 999
MAX_NAME = 80
MAX_TEXT = 4000
MAX_LIST = 20
MAX_ATTACKS = 10
UNDO_DEPTH = 200
