core_sources += files('builder.cpp', 'expand.cpp', 'merge_gathers.cpp', 'scalar.cpp')
