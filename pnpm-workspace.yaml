packages:
  - libs/*
  - services/*
  - test
  - examples/support-desk

# None of these needs its install script: each ships what it runs, or builds an optional speed-up.
allowBuilds:
  "@bufbuild/buf": false
  cpu-features: false
  protobufjs: false
  ssh2: false
