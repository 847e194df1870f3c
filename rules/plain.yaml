# A hand-written loop over json.loads or csv, and Pillow. Every rule has the severity that it is defined with.
format_version: 1
loader: a hand-written loader
