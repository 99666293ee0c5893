// The files of a fuzzing campaign, which its workers share.
//
// The corpus holds libFuzzer's inputs, each named by its SHA-1, and beside them the case that each
// stands for. The scratch folder lasts for one campaign.
#ifndef HARNESS_FUZZ_FOLDERS_H
#define HARNESS_FUZZ_FOLDERS_H

#include "harness/fuzz/input.h"

// In the order of --subject's choices.
typedef enum FuzzSubject { FUZZ_COMPILER, FUZZ_IMPORTER } FuzzSubject;

typedef struct FuzzFolders {
    const char *corpus;
    const char *inputs;
    StringVec old_inputs; // the names that were there at the start
    const char *cases;    // NULL for the importer, whose modules are not cases
    Corpus seeds;         // the user's own, from CORPUS/seeds
    const char *scratch;
    const char *features; // libFuzzer puts a file here for each input that adds coverage
    const char *replayed; // a file that exists once a worker has been through the whole corpus
    const char *crashed;  // a file that exists once a worker has crashed
} FuzzFolders;

// Makes the folders that are missing, and reads the seeds. Fails with ERROR_INPUT.
bool fuzz_folders_open(FuzzFolders *folders, Arena *arena, FuzzSubject subject, const char *corpus,
                       const char *scratch, Error *error);

// Writes the case of each input that has none. Fails with ERROR_ENVIRONMENT.
bool fuzz_folders_write_cases(const FuzzFolders *folders, Error *error);
// For when the workers have gone. With `minimize`, and if the whole corpus has been replayed,
// removes the old inputs that add no coverage to the others. Removes the cases that have no input.
// A file that loopfuzz did not write, or that has been edited, stays. `left` counts the inputs.
// Fails with ERROR_ENVIRONMENT.
bool fuzz_folders_tidy(const FuzzFolders *folders, bool minimize, size_t *left, Error *error);

#endif
