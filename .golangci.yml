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
        storeless:
          list-mode: lax
          files:
            - "${base-path}/internal/files/**"
            - "${base-path}/internal/textfile/**"
            - "${base-path}/internal/plain/**"
            - "${base-path}/internal/git/**"
            - "${base-path}/internal/issue/**"
            - "${base-path}/internal/host/**"
            - "${base-path}/internal/document/**"
            - "${base-path}/internal/ops/**"
            - "${base-path}/internal/lex/**"
            - "${base-path}/internal/xmlstream/**"
            - "!$test"
          deny:
            - pkg: github.com/base/base
              desc: it is not below this layer; see docs/architecture.md
          allow:
            - github.com/base/base/graph/rdf
            - github.com/base/base/internal/files
            - github.com/base/base/internal/textfile
            - github.com/base/base/internal/plain
            - github.com/base/base/internal/ops
            - github.com/base/base/internal/lex
        graph:
          list-mode: lax
          files:
            - "${base-path}/graph/**"
            - "${base-path}/internal/storage/**"
            - "!$test"
          deny:
            - pkg: github.com/base/base
              desc: it is not below this layer; see docs/architecture.md
          allow:
            - github.com/base/base/graph
            - github.com/base/base/internal/storage
            - github.com/base/base/internal/lex
            - github.com/base/base/internal/xmlstream
            - github.com/base/base/internal/files
            - github.com/base/base/internal/textfile
        query:
          list-mode: lax
          files:
            - "${base-path}/query/**"
            - "!$test"
          deny:
            - pkg: github.com/base/base
              desc: it is not below this layer; see docs/architecture.md
          allow:
            - github.com/base/base/graph
            - github.com/base/base/query
            - github.com/base/base/internal/storage
            - github.com/base/base/internal/lex
            - github.com/base/base/internal/plain
        tiers:
          list-mode: lax
          files:
            - "${base-path}/tiers/**"
            - "${base-path}/internal/tiers/**"
            - "${base-path}/internal/adopt/**"
            - "${base-path}/internal/safety/**"
            - "${base-path}/internal/backup/**"
            - "${base-path}/internal/loops/**"
            - "${base-path}/internal/fingerprint/**"
            - "!$test"
          deny:
            - pkg: github.com/base/base
              desc: it is not below this layer; see docs/architecture.md
          allow:
            - github.com/base/base/graph
            - github.com/base/base/query
            - github.com/base/base/internal/storage
            - github.com/base/base/internal/tiers
            - github.com/base/base/internal/adopt
            - github.com/base/base/internal/safety
            - github.com/base/base/internal/backup
            - github.com/base/base/internal/loops
            - github.com/base/base/internal/files
            - github.com/base/base/internal/textfile
            - github.com/base/base/internal/plain
            - github.com/base/base/internal/git
            - github.com/base/base/internal/ops
        nodes:
          files:
            - "${base-path}/internal/node/**"
            - "${base-path}/internal/handoff/**"
            - "${base-path}/internal/reminder/**"
            - "${base-path}/internal/note/**"
            - "${base-path}/internal/task/**"
            - "${base-path}/internal/packet/**"
            - "${base-path}/internal/worklock/**"
            - "${base-path}/internal/nexus/**"
            - "${base-path}/internal/mirror/**"
            - "!$test"
          deny:
            - {pkg: github.com/base/base/tiers, desc: that is the embedders' view; import internal/tiers}
            - {pkg: github.com/base/base/sessionstart, desc: see the layers in docs/architecture.md}
            - {pkg: github.com/base/base/internal/doctor, desc: see the layers in docs/architecture.md}
            - {pkg: github.com/base/base/internal/cli, desc: see the layers in docs/architecture.md}
            - {pkg: github.com/base/base/internal/mcp, desc: see the layers in docs/architecture.md}
            - {pkg: github.com/base/base/internal/storage, desc: see the layers in docs/architecture.md}
        session:
          files:
            - "${base-path}/sessionstart/**"
            - "${base-path}/internal/doctor/**"
            - "${base-path}/internal/answer/**"
            - "!$test"
          deny:
            - {pkg: github.com/base/base/internal/cli, desc: see the layers in docs/architecture.md}
            - {pkg: github.com/base/base/internal/mcp, desc: see the layers in docs/architecture.md}
            - {pkg: github.com/base/base/internal/storage, desc: see the layers in docs/architecture.md}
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
