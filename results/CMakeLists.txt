loopfuzz_library(results USES lf_support PkgConfig::SQLITE PkgConfig::JANSSON)
