version: "2"
linters:
  default: standard
  enable: [misspell, unconvert]
