core_sources += files('element.cpp', 'half.cpp', 'scalar.cpp')
