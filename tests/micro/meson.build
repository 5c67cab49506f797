suites += {'micro': {'sources': files('builder_test.cpp')}}
