# A hand-written loop over json.loads or csv, and Pillow. Every rule has its default severity.
format_version: 1
loader: a hand-written loader
