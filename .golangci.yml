version: "2"
run:
  build-tags:
    - install
    - soak
linters:
  default: standard
  enable:
    - errorlint
    - nilerr
    - unconvert
    - unparam
    - wastedassign
  # `make lint` runs these two apart from the others, and holds only new and changed code to them.
  settings:
    gocognit:
      min-complexity: 25
    lll:
      line-length: 120
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
  uniq-by-line: false
