/* The slow check of strict worlds, which notices a write through a cast-away const. */
#ifndef SH_STRICT_H
#define SH_STRICT_H

#include "query/sweep.h"

/* Hashes the batch's read-only columns before and after `run`, and reports those that differ. */
void sh_run_strictly(shoal_batch *batch, shoal_job_fn run);

SH_COLD void sh_report_const_write(const shoal_batch *batch, const sh_type *type,
                                   shoal_entity first);

#endif
