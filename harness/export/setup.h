// A program's arguments, standard input and data files, for an exported script.
#ifndef HARNESS_EXPORT_SETUP_H
#define HARNESS_EXPORT_SETUP_H

#include "harness/export/bundle.h"

// Shell text, in which $here is the export's folder.
typedef struct ScriptSetup {
    const char *copies;    // lines that put the data into the current folder
    const char *arguments; // each with a space before it
    const char *input;     // one word
    const char *words;     // the arguments and the input, as a person would type them
} ScriptSetup;

// Adds the files to the bundle, which has no subfolders, under names of their own.
ScriptSetup export_setup(ExportBundle *bundle, const RunSetup *setup);

#endif
