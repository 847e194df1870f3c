# .github/workflows/dataset.yml, in a repository that has datavet as the submodule datavet/.
name: dataset
on: pull_request
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          lfs: true
          submodules: true
          fetch-depth: 0
      - id: datavet
        uses: ./datavet
        with:
          # Set this variable to a wheel's path or URL, and nothing is compiled.
          wheel: ${{ vars.DATAVET_WHEEL }}
          path: data
          flags: --num-classes 3 --frozen test
          changed-since: ${{ github.event.pull_request.base.sha }}
      - if: always()
        uses: actions/upload-artifact@v6
        with:
          name: report
          path: ${{ steps.datavet.outputs.out }}/report.html
