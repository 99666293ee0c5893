loopfuzz_library(results USES lf_support PkgConfig::SQLITE PkgConfig::JANSSON)

# The migrations and the files of the report page are brought in with #embed.
set_source_files_properties(report/html.c db/migrations.c
  PROPERTIES COMPILE_OPTIONS -Wno-c23-extensions)
