# pandana is built against NumPy 1, so this peer has an environment of its own.
name: pandana
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pandana=0.7
  - numpy=1.26
  - scipy=1.17
