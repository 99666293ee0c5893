loopfuzz_library(oracle USES lf_runners)
