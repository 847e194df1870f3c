# Text-to-panorama training: prompts, and equirectangular images twice as wide as they are high.
format_version: 1
extends: diffusion
limits:
  min-aspect: 2
  max-aspect: 2
rules:
  aspect-ratio: warning
