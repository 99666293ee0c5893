loopfuzz_library(results USES lf_support PkgConfig::SQLITE PkgConfig::JANSSON)

# The migrations are .sql files, brought in with #embed.
set_source_files_properties(migrations.c PROPERTIES COMPILE_OPTIONS -Wno-c23-extensions)
