name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A binary needs the glibc that it was built with, or nearly, so Linux builds in Debian 12.
          - {os: ubuntu-24.04, container: "buildpack-deps:bookworm"}
          - {os: ubuntu-24.04-arm, container: "buildpack-deps:bookworm"}
          - {os: macos-15}
          - {os: macos-15-intel}
          - {os: windows-2025}
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x # go.mod names the oldest that works, which lacks the security fixes
          check-latest: true
      - uses: mamba-org/setup-micromamba@v3
        if: runner.os == 'Linux'
        with:
          init-shell: none
      - name: Take the image's MinGW, since MSYS2's cannot link DuckDB
        if: runner.os == 'Windows'
        run: echo C:/mingw64/bin >> "$GITHUB_PATH"
      - uses: goreleaser/goreleaser-action@v7
        with:
          version: "~> v2"
          install-only: true
      - run: .ci/release ${{ github.ref_type != 'tag' && '--snapshot' || '' }}
      - run: .ci/try-archive
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: dist/flyquery_*

  # A system whose build fails does not hold back the others' archives; the run still shows as failed.
  publish:
    if: ${{ !cancelled() && github.ref_type == 'tag' }}
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" flyquery_* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
