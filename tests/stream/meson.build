suites += {
  'stream': {
    'sources': files(
      'halo_test.cpp',
      'pieces.cpp',
      'random_test.cpp',
      'released_test.cpp',
      'save_test.cpp',
      'sequences.cpp',
      'stream_test.cpp',
    ),
    'dependencies': [weft_dependency],
  },
}
