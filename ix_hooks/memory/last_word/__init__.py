"""The last word wins: what answered, corrected or replaced an item is given with it.

An item that ends in a question or a proposal comes with the user's answer, up to three turns on, and a bare
"B" comes with the options. One that was corrected in its conversation comes with the correction. If its
subject came up again anywhere, it comes with the later item that shares most with it, and the latest that
comes near. All this goes by words, mainly English ones, so a reversal that shares none is missed.

Of two memories that conflict, the newer ranks first. Neither is closed, since words cannot prove a conflict.
In the briefing and for a file, the older is marked `[may be replaced by ID]`.
"""
