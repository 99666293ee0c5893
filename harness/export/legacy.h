// Release f2edebc wrote no manifest. Its report.md lists the other files, and was written just
// after them, so their times tell which have been edited since.
#ifndef HARNESS_EXPORT_LEGACY_H
#define HARNESS_EXPORT_LEGACY_H

#include "support/manifest.h"

// Adopts the unedited files of such an export, if the manifest's folder holds one.
void legacy_export_adopt(Manifest *manifest);

#endif
