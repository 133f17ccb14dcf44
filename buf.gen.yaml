version: v2
clean: true
plugins:
  - local: node_modules/.bin/protoc-gen-es
    out: libs/protocol/src/gen
    opt:
      - target=ts
      - import_extension=ts
      - erasable_syntax=true
      - elide_plugin_version=true
