name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
    inputs:
      accept:
        description: Take this run as the new baseline, though it is slower or lacks cases
        type: boolean

permissions:
  contents: read

jobs:
  cpu:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 30
    steps:
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  # Needs a runner labelled `gpu`, and the repository variable GPU_RUNNER set to `true`. A fork's code is
  # kept off that machine.
  gpu:
    if: >-
      vars.GPU_RUNNER == 'true' &&
      (github.event_name != 'pull_request' || github.event.pull_request.head.repo.full_name == github.repository)
    runs-on: [self-hosted, linux, gpu]
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - name: Test
        run: |
          scripts/run doctor --device cuda
          scripts/test
      - name: Fetch the baseline
        uses: actions/cache/restore@v4
        with:
          path: baseline.json
          key: gpu-baseline-${{ github.run_id }}
          restore-keys: gpu-baseline-
      - name: Time the regression suite
        env:
          ACCEPT: ${{ inputs.accept }}
        run: |
          if [[ $ACCEPT == true ]]; then rm -f baseline.json; fi
          options=()
          if [[ -f baseline.json ]]; then options=(--baseline baseline.json); fi
          scripts/run configs/regression.json --device cuda --out regression "${options[@]}"
      - name: Summarise
        if: ${{ !cancelled() && hashFiles('regression/comparison.md') != '' }}
        run: cat regression/comparison.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: regression
          path: regression
      # The baseline stays put until it is replaced on purpose, so that small slowdowns cannot add up unseen.
      - name: Make the first baseline, or accept a new one
        id: renew
        if: github.ref == 'refs/heads/main' && hashFiles('baseline.json') == ''
        run: cp regression/results.json baseline.json
      - uses: actions/cache/save@v4
        if: steps.renew.outcome == 'success'
        with:
          path: baseline.json
          key: gpu-baseline-${{ github.run_id }}
