/* --verify: shoal_verify() on the command line's scene, with its progress and its signals. */
#ifndef SH_APP_VERIFY_H
#define SH_APP_VERIFY_H

#include "app/options.h"

/* Tries each schedule until one parts from a single thread, and returns the exit status. */
int sh_verify(const app_options *options);

#endif
