version: "2"
linters:
  default: standard
  enable: [copyloopvar, depguard, errorlint, gocritic, intrange, misspell, nolintlint, revive, unconvert, unparam, usetesting, wastedassign]
  settings:
    depguard:
      rules:
        model:
          files: ["**/model/**"]
          deny: [{pkg: frontload/engine}, {pkg: frontload/ui}]
        engine:
          files: ["**/engine/**"]
          deny: [{pkg: frontload/ui}]
        views:
          files: ["**/ui/view/**", "**/ui/widget/**", "!$test"]
          deny: [{pkg: frontload/ui/view/, desc: no view imports another}]
    errcheck:
      # Messages to a terminal have nowhere to report a failure.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
