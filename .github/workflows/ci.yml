name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # Debian, where chromium is an ordinary package.
    container: python:${{ matrix.python }}-bookworm
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: bash .ci/run

  # The library and the command alone, without the linters and the app.
  elsewhere:
    name: ${{ matrix.os }}, ${{ matrix.resolution }}
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, python: "3.11", resolution: lowest-direct }
          - { os: macos-latest, python: "3.13", resolution: highest }
          - { os: windows-latest, python: "3.13", resolution: highest }
    defaults:
      run:
        shell: bash
    env:
      UV_SYSTEM_PYTHON: "1"
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install uv
      - run: uv pip compile pyproject.toml --resolution ${{ matrix.resolution }} -o versions.txt
      - run: uv pip install -r versions.txt ".[test]"
      - run: leastline fit examples/spring.csv
      - run: pytest -q --ignore tests/app
