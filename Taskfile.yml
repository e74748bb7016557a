version: "3"

tasks:
  default:
    desc: List the tasks
    silent: true
    cmd: task --list

  build:
    desc: Build bin/base
    cmd: .ci/build bin/

  test:
    desc: Run the tests
    cmd: go test ./...

  lint:
    desc: Run go vet and the linters
    cmds:
      - go vet ./...
      - .ci/lint
      - .ci/lint-scripts

  ci:
    desc: Run everything that a change must pass
    cmd: .ci/run

  stress:
    desc: Kill 5,000 processes and run 256 writers at once
    env:
      BASE_STRESS: "1"
    cmd: go test -count=1 -timeout=60m -v ./internal/test/stress/...

  bench:
    desc: "Measure beside Oxigraph; pick parts with: task bench -- startup embedded queries scale"
    deps: [build]
    cmd: internal/test/bench/run {{.CLI_ARGS}}

  dist:
    desc: Build the release archives into dist/
    cmd: .ci/dist
