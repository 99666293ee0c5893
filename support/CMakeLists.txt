loopfuzz_library(support USES PkgConfig::XXHASH m)
