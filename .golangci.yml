version: "2"
linters:
  default: standard
  enable: [forbidigo, misspell, unconvert]
  settings:
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^lua\.LTable\.[A-Z]
          msg: a table may be compact, so use the functions of package interp
        - pattern: ^lua\.LState\.(NewTable|CreateTable|Raw[GS]et.*|[GS]et(Field|Table|Global|Metatable|Funcs)|GetMetaField|ToStringMeta|CallMeta|ObjLen|Next|ForEach|Concat|LessThan|Equal|Register.*|PreloadModule|.*TypeMetatable|FindTable|Call)$
          msg: this may touch a compact table, so use the functions of package interp
  exclusions:
    rules:
      # Compact tables reach only this code, and package interp knows which kind it has.
      - linters: [forbidigo]
        path-except: ^(internal/lua|runtime/luavm)/
      - linters: [forbidigo]
        path: ^internal/lua/interp/|_test\.go$
