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
        - pattern: ^os\.(Getenv|LookupEnv|UserHomeDir)$
          msg: only a front reads the environment; pass it down in app.Caller
    misspell:
      mode: restricted
    nolintlint:
      require-explanation: true
      require-specific: true
    # Imports point one way: fronts → app → sessionstart → node → tiers → query → graph.
    depguard:
      rules:
        storeless:
          list-mode: lax
          files:
            - "${base-path}/internal/files/**"
            - "${base-path}/internal/text/**"
            - "${base-path}/internal/git/**"
            - "${base-path}/internal/host/**"
            - "${base-path}/internal/lex/**"
            - "${base-path}/internal/session/**"
            - "!$test"
          deny:
            - {pkg: github.com/base/base, desc: see the layers in docs/architecture.md}
          allow:
            - github.com/base/base/graph/rdf
            - github.com/base/base/internal/files
            - github.com/base/base/internal/git
            - github.com/base/base/internal/text
            - github.com/base/base/internal/lex
            - github.com/base/base/internal/session
        graph:
          list-mode: lax
          files:
            - "${base-path}/graph/**"
            - "${base-path}/internal/storage/**"
            - "!$test"
          deny:
            - {pkg: github.com/base/base, desc: see the layers in docs/architecture.md}
          allow:
            - github.com/base/base/graph
            - github.com/base/base/internal/storage
            - github.com/base/base/internal/lex
            - github.com/base/base/internal/files
            - github.com/base/base/internal/text
        query:
          list-mode: lax
          files:
            - "${base-path}/query/**"
            - "!$test"
          deny:
            - {pkg: github.com/base/base, desc: see the layers in docs/architecture.md}
          allow:
            - github.com/base/base/graph
            - github.com/base/base/query
            - github.com/base/base/internal/storage
            - github.com/base/base/internal/lex
            - github.com/base/base/internal/text
        tiers:
          list-mode: lax
          files:
            - "${base-path}/tiers/**"
            - "${base-path}/internal/tiers/**"
            - "!$test"
          deny:
            - {pkg: github.com/base/base, desc: see the layers in docs/architecture.md}
          allow:
            - github.com/base/base/graph
            - github.com/base/base/query
            - github.com/base/base/internal/storage
            - github.com/base/base/internal/tiers
            - github.com/base/base/internal/files
            - github.com/base/base/internal/text
            - github.com/base/base/internal/git
        nodes:
          list-mode: lax
          files:
            - "${base-path}/internal/node/**"
            - "!$test"
          deny:
            - {pkg: github.com/base/base, desc: see the layers in docs/architecture.md}
          allow:
            - github.com/base/base/graph
            - github.com/base/base/query
            - github.com/base/base/internal/node
            - github.com/base/base/internal/session
            - github.com/base/base/internal/tiers
            - github.com/base/base/internal/files
            - github.com/base/base/internal/text
            - github.com/base/base/internal/git
        search:
          list-mode: lax
          files:
            - "${base-path}/internal/search/**"
            - "!$test"
          deny:
            - {pkg: github.com/base/base, desc: see the layers in docs/architecture.md}
          allow:
            - github.com/base/base/graph
            - github.com/base/base/internal/node
            - github.com/base/base/internal/storage
            - github.com/base/base/internal/tiers
            - github.com/base/base/internal/files
            - github.com/base/base/internal/text
        brief:
          list-mode: lax
          files:
            - "${base-path}/sessionstart/**"
            - "!$test"
          deny:
            - {pkg: github.com/base/base, desc: see the layers in docs/architecture.md}
          allow:
            - github.com/base/base/graph
            - github.com/base/base/query
            - github.com/base/base/sessionstart
            - github.com/base/base/tiers
            - github.com/base/base/internal/node
            - github.com/base/base/internal/session
            - github.com/base/base/internal/tiers
            - github.com/base/base/internal/files
            - github.com/base/base/internal/text
            - github.com/base/base/internal/git
        app:
          list-mode: lax
          files:
            - "${base-path}/internal/app/**"
            - "!$test"
          deny:
            - {pkg: github.com/base/base, desc: see the layers in docs/architecture.md}
          allow:
            - github.com/base/base/graph
            - github.com/base/base/query
            - github.com/base/base/sessionstart
            - github.com/base/base/tiers
            - github.com/base/base/internal/app
            - github.com/base/base/internal/node
            - github.com/base/base/internal/search
            - github.com/base/base/internal/session
            - github.com/base/base/internal/tiers
            - github.com/base/base/internal/host
            - github.com/base/base/internal/files
            - github.com/base/base/internal/text
            - github.com/base/base/internal/git
            - github.com/base/base/internal/lex
        fronts:
          files:
            - "${base-path}/internal/cli/**"
            - "${base-path}/internal/mcp/**"
            - "${base-path}/internal/web/**"
            - "!$test"
          deny:
            - {pkg: github.com/base/base/internal/storage, desc: a front goes through internal/app}
            - {pkg: github.com/base/base/internal/tiers, desc: a front goes through internal/app}
            - {pkg: github.com/base/base/sessionstart, desc: a front goes through internal/app}
            - {pkg: github.com/base/base/tiers, desc: a front goes through internal/app}
  exclusions:
    rules:
      - path: ^(cmd/base|internal/(cli|test)|tiers)/
        text: reads the environment
        linters: [forbidigo]
      - path: (^cmd/base/main\.go|_test\.go)$
        linters: [forbidigo]

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
