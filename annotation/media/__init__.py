"""Images and audio: finding them at import, cleaning, storing and serving them.

Only `images` and `audio` import Pillow and soundfile, and only `cleaning` loads those, when it has files.
"""
