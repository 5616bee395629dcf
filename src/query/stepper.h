/* A sweep turned inside out, so that its caller asks for each call in turn.
 *
 * The stepper runs one batch of the sweep with a job that only notes which rows it was given, and
 * then hands those out. So a loop sees exactly what a callback would. Picked rows are handed out
 * one by one, which leaves every array in place.
 */
#ifndef SH_STEPPER_H
#define SH_STEPPER_H

#include "query/gather.h"

typedef struct sh_step {
    shoal_entity entity; /* That of the first row. */
    size_t first;
    sh_location location;
    uint32_t count, presence;
} sh_step;

typedef struct sh_stepper {
    shoal_batch batch;
    sh_gathering gathering;
    size_t batches_noted;
    uint32_t step_count, next_step;
    sh_step steps[SHOAL_MAX_BATCH];
} sh_stepper;

/* Takes over the sweep's `run` and `data`. Its batches must be numbered. */
void sh_stepper_begin(sh_stepper *stepper, sh_sweep *sweep);

/* Null at the end. */
shoal_batch *sh_stepper_next(sh_stepper *stepper);

/* Afterwards the batch has no rows, and refuses every access. */
void sh_stepper_end(sh_stepper *stepper);

#endif
