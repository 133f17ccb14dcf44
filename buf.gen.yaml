version: v2
clean: true
plugins:
  - local: node_modules/.bin/protoc-gen-ts_proto
    out: libs/protocol/src/gen
    strategy: all
    opt:
      - outputServices=grpc-js
      - oneof=unions-value
      - enumsAsLiterals=true
      - importSuffix=.ts
      - esModuleInterop=true
      - env=node
      - exportCommonSymbols=false
      - useExactTypes=false
      - annotateFilesWithVersion=false
