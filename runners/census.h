// What each instruction of the code under test did in one run, as a counting executor reports it.
#ifndef RUNNERS_CENSUS_H
#define RUNNERS_CENSUS_H

#include "runners/plugin/records.h"
#include "support/vec.h"

typedef struct LinkedFunction {
    const char *name; // without the job's prefix
    uint64_t address, size;
    const uint8_t *bytes; // relocated
} LinkedFunction;

typedef VEC(LinkedFunction) LinkedFunctionVec;

// By address.
void linked_functions_sort(LinkedFunctionVec *functions);

typedef struct Census {
    LinkedFunctionVec functions; // of the program, by address; the runs of a job share the items
    VEC(CountRecord) records;    // by address. Those outside the functions are the models'
} Census;

#endif
