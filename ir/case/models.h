// Models: bodies for functions that a module only declares, which keep every declared promise.
#ifndef IR_CASE_MODELS_H
#define IR_CASE_MODELS_H

#include "ir/case/case.h"
#include "support/error.h"

// Sets `test->models` and marks each modelled declaration nobuiltin. A model depends only on the
// declaration. Fails with ERROR_UNSUPPORTED.
bool case_add_models(Case *test, Error *error);

#endif
