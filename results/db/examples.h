// What recording, triage and merging share about examples; for the files of results/ only.
#ifndef RESULTS_DB_EXAMPLES_H
#define RESULTS_DB_EXAMPLES_H

#include "results/db/findings.h"

// Adds the hit's example, unless it is known or the signature has enough better ones.
void examples_add(Store *store, int64_t signature, const Hit *hit);
// Deletes the signature's examples beyond EXAMPLES_KEPT.
void examples_trim(Store *store, int64_t signature);
// Records each of the targets between commas.
void signature_add_targets(Store *store, int64_t signature, const char *targets);

// ", targets, origin, ...": the text columns, each after a comma.
extern const char example_text_columns[];

#endif
