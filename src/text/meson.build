core_sources += files(
  'expression.cpp',
  'hints.cpp',
  'interpreter.cpp',
  'lexer.cpp',
  'number.cpp',
  'parse.cpp',
  'print.cpp',
  'scopes.cpp',
  'source.cpp',
  'statements.cpp',
  'tables.cpp',
)
