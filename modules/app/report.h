/* The tables of --report. */
#ifndef SH_APP_REPORT_H
#define SH_APP_REPORT_H

#include "shoal/app.h"

/* Prints the systems, the archetypes and the totals. */
void sh_print_report(shoal_world *world);
/* Prints the table of archetypes alone. */
void sh_print_archetypes(shoal_world *world);
/* Prints a user's name for something, with control codes and broken characters made harmless. */
void sh_print_text(const char *text);

#endif
