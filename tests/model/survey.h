/* Holding what a query sees to the model. */
#ifndef TEST_SURVEY_H
#define TEST_SURVEY_H

#include "model/step.h"

/* Null if a random query gives the model's count, and a job over it sees each of the model's
 * entities once, with its values, switches and lookups. The model must have matched its handles. */
const char *survey(pair *p);

#endif
