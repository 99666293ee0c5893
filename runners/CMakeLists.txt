loopfuzz_library(runners EXCLUDE "^(guest|plugin)/" USES lf_ir)
