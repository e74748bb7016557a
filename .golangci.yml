version: "2"

run:
  tests: true

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - forbidigo
    - misspell
    - nilerr
    - nolintlint
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^os\.Exit$
          msg: return an error, so that stores are closed; only cmd/base exits
    misspell:
      mode: restricted
    nolintlint:
      require-explanation: true
      require-specific: true
    # Imports point one way: cli, mcp → sessionstart → node packages → tiers → query → graph.
    depguard:
      rules:
        graph:
          files: ["${base-path}/graph/**", "${base-path}/internal/storage/**", "!$test"]
          deny:
            - pkg: github.com/base/base/query
              desc: the store knows nothing of SPARQL
  exclusions:
    rules:
      - path: (^cmd/base/main\.go|_test\.go)$
        linters: [forbidigo]

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
