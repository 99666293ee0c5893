// Putting a bundle into the user's folder. Only files that an earlier export wrote, and that nobody
// has edited since, are replaced or removed.
#ifndef HARNESS_EXPORT_FOLDER_H
#define HARNESS_EXPORT_FOLDER_H

#include "harness/export/bundle.h"

// Makes the folder if it is missing. Fails with ERROR_INPUT if a file of the user's has a name that
// every bundle needs.
bool export_folder_open(Arena *arena, const char *folder, Error *error);
// Writes all the files or none, and removes those left from an earlier export. Fails with
// ERROR_INPUT if a file of the user's is in the way, and with ERROR_ENVIRONMENT.
bool export_folder_write(const ExportBundle *bundle, const char *folder, Error *error);

#endif
