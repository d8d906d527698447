version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - misspell
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usetesting
  settings:
    staticcheck:
      # QF1001 would turn "unless both" into "if not one or not the other".
      checks: [all, -QF1001]
    depguard:
      # The layers of docs/architecture.md, from the top. Outside its tests, a
      # package imports only from its own layer and those below.
      rules:
        api:
          files: ["**/pkg/flyquery/**", "!$test"]
          deny:
            - {pkg: flyquery/cmd, desc: a layer above}
        optimize:
          files: ["**/pkg/internal/optimize/**", "!$test"]
          deny:
            - {pkg: flyquery/cmd, desc: a layer above}
            - {pkg: flyquery/pkg/flyquery, desc: a layer above}
        eval:
          files: ["**/pkg/internal/eval/**", "!$test"]
          deny:
            - {pkg: flyquery/cmd, desc: a layer above}
            - {pkg: flyquery/pkg/flyquery, desc: a layer above}
            - {pkg: flyquery/pkg/internal/optimize, desc: a layer above}
        flows:
          files: ["**/pkg/internal/ingest/**", "**/pkg/internal/ask/**", "**/pkg/internal/inspect/**", "!$test"]
          deny:
            - {pkg: flyquery/cmd, desc: a layer above}
            - {pkg: flyquery/pkg/flyquery, desc: a layer above}
            - {pkg: flyquery/pkg/internal/optimize, desc: a layer above}
            - {pkg: flyquery/pkg/internal/eval, desc: a layer above}
        curate:
          files: ["**/pkg/internal/curate/**", "!$test"]
          deny:
            - {pkg: flyquery/cmd, desc: a layer above}
            - {pkg: flyquery/pkg/flyquery, desc: a layer above}
            - {pkg: flyquery/pkg/internal/optimize, desc: a layer above}
            - {pkg: flyquery/pkg/internal/eval, desc: a layer above}
            - {pkg: flyquery/pkg/internal/ingest, desc: a layer above}
            - {pkg: flyquery/pkg/internal/ask, desc: a layer above}
            - {pkg: flyquery/pkg/internal/inspect, desc: a layer above}
        workspace:
          files: ["**/pkg/internal/workspace/**", "**/pkg/internal/agent/**", "**/pkg/internal/audit/**", "!$test"]
          deny:
            - {pkg: flyquery/cmd, desc: a layer above}
            - {pkg: flyquery/pkg/flyquery, desc: a layer above}
            - {pkg: flyquery/pkg/internal/optimize, desc: a layer above}
            - {pkg: flyquery/pkg/internal/eval, desc: a layer above}
            - {pkg: flyquery/pkg/internal/ingest, desc: a layer above}
            - {pkg: flyquery/pkg/internal/ask, desc: a layer above}
            - {pkg: flyquery/pkg/internal/inspect, desc: a layer above}
            - {pkg: flyquery/pkg/internal/curate, desc: a layer above}
        stores:
          files: ["**/pkg/internal/store/**", "**/pkg/internal/engine/**", "!$test"]
          deny:
            - {pkg: flyquery/cmd, desc: a layer above}
            - {pkg: flyquery/pkg/flyquery, desc: a layer above}
            - {pkg: flyquery/pkg/internal/optimize, desc: a layer above}
            - {pkg: flyquery/pkg/internal/eval, desc: a layer above}
            - {pkg: flyquery/pkg/internal/ingest, desc: a layer above}
            - {pkg: flyquery/pkg/internal/ask, desc: a layer above}
            - {pkg: flyquery/pkg/internal/inspect, desc: a layer above}
            - {pkg: flyquery/pkg/internal/curate, desc: a layer above}
            - {pkg: flyquery/pkg/internal/workspace, desc: a layer above}
            - {pkg: flyquery/pkg/internal/agent, desc: a layer above}
            - {pkg: flyquery/pkg/internal/audit, desc: a layer above}
        llm:
          files: ["**/pkg/internal/llm/**", "**/pkg/internal/privacy/**", "!$test"]
          deny:
            - {pkg: flyquery/cmd, desc: a layer above}
            - {pkg: flyquery/pkg/flyquery, desc: a layer above}
            - {pkg: flyquery/pkg/internal/optimize, desc: a layer above}
            - {pkg: flyquery/pkg/internal/eval, desc: a layer above}
            - {pkg: flyquery/pkg/internal/ingest, desc: a layer above}
            - {pkg: flyquery/pkg/internal/ask, desc: a layer above}
            - {pkg: flyquery/pkg/internal/inspect, desc: a layer above}
            - {pkg: flyquery/pkg/internal/curate, desc: a layer above}
            - {pkg: flyquery/pkg/internal/workspace, desc: a layer above}
            - {pkg: flyquery/pkg/internal/agent, desc: a layer above}
            - {pkg: flyquery/pkg/internal/audit, desc: a layer above}
            - {pkg: flyquery/pkg/internal/store, desc: a layer above}
            - {pkg: flyquery/pkg/internal/engine, desc: a layer above}
        query:
          files: ["**/pkg/internal/query/**", "**/pkg/internal/sqltree/**", "**/pkg/internal/values/**", "**/pkg/internal/english/**", "**/pkg/internal/meaning/**", "!$test"]
          deny:
            - {pkg: flyquery/cmd, desc: a layer above}
            - {pkg: flyquery/pkg/flyquery, desc: a layer above}
            - {pkg: flyquery/pkg/internal/optimize, desc: a layer above}
            - {pkg: flyquery/pkg/internal/eval, desc: a layer above}
            - {pkg: flyquery/pkg/internal/ingest, desc: a layer above}
            - {pkg: flyquery/pkg/internal/ask, desc: a layer above}
            - {pkg: flyquery/pkg/internal/inspect, desc: a layer above}
            - {pkg: flyquery/pkg/internal/curate, desc: a layer above}
            - {pkg: flyquery/pkg/internal/workspace, desc: a layer above}
            - {pkg: flyquery/pkg/internal/agent, desc: a layer above}
            - {pkg: flyquery/pkg/internal/audit, desc: a layer above}
            - {pkg: flyquery/pkg/internal/store, desc: a layer above}
            - {pkg: flyquery/pkg/internal/engine, desc: a layer above}
            - {pkg: flyquery/pkg/internal/llm, desc: a layer above}
            - {pkg: flyquery/pkg/internal/privacy, desc: a layer above}
        vocabulary:
          files: ["**/pkg/catalog/**", "**/pkg/event/**", "**/pkg/settings/**", "**/pkg/internal/text/**", "**/prompts/**", "**/internal/sqllex/**", "**/internal/unit/**", "!$test"]
          deny:
            - {pkg: flyquery/cmd, desc: a layer above}
            - {pkg: flyquery/pkg/flyquery, desc: a layer above}
            - {pkg: flyquery/pkg/internal/optimize, desc: a layer above}
            - {pkg: flyquery/pkg/internal/eval, desc: a layer above}
            - {pkg: flyquery/pkg/internal/ingest, desc: a layer above}
            - {pkg: flyquery/pkg/internal/ask, desc: a layer above}
            - {pkg: flyquery/pkg/internal/inspect, desc: a layer above}
            - {pkg: flyquery/pkg/internal/curate, desc: a layer above}
            - {pkg: flyquery/pkg/internal/workspace, desc: a layer above}
            - {pkg: flyquery/pkg/internal/agent, desc: a layer above}
            - {pkg: flyquery/pkg/internal/audit, desc: a layer above}
            - {pkg: flyquery/pkg/internal/store, desc: a layer above}
            - {pkg: flyquery/pkg/internal/engine, desc: a layer above}
            - {pkg: flyquery/pkg/internal/llm, desc: a layer above}
            - {pkg: flyquery/pkg/internal/privacy, desc: a layer above}
            - {pkg: flyquery/pkg/internal/query, desc: a layer above}
            - {pkg: flyquery/pkg/internal/sqltree, desc: a layer above}
            - {pkg: flyquery/pkg/internal/values, desc: a layer above}
            - {pkg: flyquery/pkg/internal/english, desc: a layer above}
            - {pkg: flyquery/pkg/internal/meaning, desc: a layer above}
        terminal:
          files: ["**/pkg/**", "**/prompts/**"]
          deny:
            - {pkg: charm.land, desc: only cmd knows the terminal}
            - {pkg: github.com/spf13, desc: only cmd knows flags and files of settings}
        no-io:
          files: ["**/pkg/catalog/**", "**/pkg/event/**", "**/pkg/settings/**", "!$test"]
          deny:
            - {pkg: os, desc: the vocabulary does no IO}
            - {pkg: net, desc: the vocabulary does no IO}
            - {pkg: database/sql, desc: the vocabulary does no IO}
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
