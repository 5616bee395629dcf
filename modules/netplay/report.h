/* Formatted reports that name the caller's line. */
#ifndef SH_NETPLAY_REPORT_H
#define SH_NETPLAY_REPORT_H

#include "shoal/binding.h"

#include <stdarg.h>
#include <stdio.h>

SHOAL_PRINTF(4, 5)
static inline shoal_status report_at(const shoal_world *world, shoal_status code, const char *site,
                                     const char *format, ...) {
    char message[600];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    shoal_report_at(world, code, message, site);
    return code;
}

#endif
