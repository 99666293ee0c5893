loopfuzz_library(gen USES lf_runners)
