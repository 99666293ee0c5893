// The history of the format. Script N takes a database from format N to format N + 1. A script
// that has been released never changes: a change to the schema is one more script.
#ifndef RESULTS_DB_MIGRATIONS_H
#define RESULTS_DB_MIGRATIONS_H

#include <stddef.h>

typedef struct Migrations {
    const char *const *scripts;
    size_t count; // which is also the number of the current format
} Migrations;

extern const Migrations store_migrations;

#endif
