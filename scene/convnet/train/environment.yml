# The tools that train the networks.
channels: [conda-forge]
dependencies:
  - freetype=2.14.3
  - freetype-py=2.5.1
  - numpy=2.5.4
  - pillow=12.3.0
  - python=3.12.15
  - pytorch-cpu=2.13.0
