native_option = get_option('native').require(
  host_machine.cpu_family() == 'x86_64',
  error_message: 'the native engine is for x86-64',
)
xbyak = dependency('xbyak', required: native_option)

native_sources = files('engine.cpp', 'narrowing.cpp')
if xbyak.found()
  native_sources += files(
    'allocate.cpp',
    'body.cpp',
    'call_out.cpp',
    'cursor.cpp',
    'encode.cpp',
    'folds.cpp',
    'interleave.cpp',
    'layout.cpp',
    'legalize.cpp',
    'listing.cpp',
    'lookups.cpp',
    'loops.cpp',
    'narrow_vectors.cpp',
    'permute.cpp',
    'pixels.cpp',
    'realign.cpp',
    'schedule.cpp',
    'sequences.cpp',
    'transfer.cpp',
    'vectors.cpp',
  )
endif

core_parts += static_library(
  'weft-native',
  native_sources,
  include_directories: includes,
  dependencies: xbyak,
  cpp_args: '-DWEFT_NATIVE=@0@'.format(xbyak.found().to_int()),
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
)
