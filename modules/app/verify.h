/* --verify: a world on one thread runs in step with one on another schedule, and their hashes are
 * compared after each frame. Comparing after each system would make jobs wait for each other, and
 * hide a missing dependency; so that is done only to replay a frame that has gone wrong. */
#ifndef SH_APP_VERIFY_H
#define SH_APP_VERIFY_H

#include "app/options.h"

/* Tries each schedule until one parts from a single thread, and returns the exit status. */
int sh_verify(const app_options *options);

#endif
