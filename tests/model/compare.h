/* Holding a real world to the model. */
#ifndef TEST_COMPARE_H
#define TEST_COMPARE_H

#include "model/model.h"

/* Null if the world is the model; otherwise how it is not. This matches the clones' handles. */
const char *model_mismatch(model *m, shoal_world *world);

#endif
