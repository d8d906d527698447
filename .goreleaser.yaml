# DuckDB and SQLite are linked through cgo, so a run builds only for the system
# that it is on. .ci/release prepares a run, and .github/workflows/release.yaml makes one on each system.
version: 2

project_name: flyquery

builds:
  - &build
    id: linux_amd64
    targets: [linux_amd64]
    skip: '{{ ne (print .Runtime.Goos "_" .Runtime.Goarch) "linux_amd64" }}'
    env: [CGO_ENABLED=1]
    flags: [-trimpath]
    ldflags:
      - -s -w -X flyquery/cmd.release={{ .Version }}
      - '{{ with index .Env "STATIC_LIBRARIES" }}-extldflags=-L{{ . }}{{ end }}'
  - <<: *build
    id: linux_arm64
    targets: [linux_arm64]
    skip: '{{ ne (print .Runtime.Goos "_" .Runtime.Goarch) "linux_arm64" }}'
  - <<: *build
    id: darwin_arm64
    targets: [darwin_arm64]
    skip: '{{ ne (print .Runtime.Goos "_" .Runtime.Goarch) "darwin_arm64" }}'
  - <<: *build
    id: darwin_amd64
    targets: [darwin_amd64]
    skip: '{{ ne (print .Runtime.Goos "_" .Runtime.Goarch) "darwin_amd64" }}'
  - <<: *build
    id: windows_amd64
    targets: [windows_amd64]
    skip: '{{ ne (print .Runtime.Goos "_" .Runtime.Goarch) "windows_amd64" }}'

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - NOTICES.txt
      - docs/*
      - examples/bookstore/data/*
      - examples/catering/*

checksum:
  name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Runtime.Goos }}_{{ .Runtime.Goarch }}.sha256"

changelog:
  disable: true

release:
  disable: true
