name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
    inputs:
      gpu:
        description: Also run on a self-hosted runner labelled gpu
        type: boolean
        default: false

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The compatibility check builds the last release.
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 25
          cache: maven
      # It gets nvcc and Gradle through the runner's conda. The runner's own Gradle may be too old.
      - run: GRADLE_HOME= bash .ci/run -Prelease

  # Never for a pull request, whose code would run on your own machine.
  gpu:
    if: inputs.gpu || (github.event_name == 'push' && vars.GPU_RUNNER == 'true')
    runs-on: [self-hosted, gpu]
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The compatibility check builds the last release.
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 25
      - run: bash .ci/gpu
      - run: bash .ci/run
