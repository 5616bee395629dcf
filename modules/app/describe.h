/* The commands that look without running. Each returns the exit status. */
#ifndef SH_APP_DESCRIBE_H
#define SH_APP_DESCRIBE_H

#include "app/options.h"

/* Reads and converts a scene, and reports every mistake. */
int sh_check(const app_options *options);
/* Lists what scenes can author, with fields and defaults. */
int sh_list_components(const app_options *options);
/* Prints a save's types, archetypes, clock and hash. */
int sh_inspect(const app_options *options);
/* Lists how two saves differ, and fails if they do. */
int sh_diff_saves(const app_options *options);

#endif
