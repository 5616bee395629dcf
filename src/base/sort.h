/* Sorting in linear time. */
#ifndef SH_SORT_H
#define SH_SORT_H

#include "base/util.h"

/* Sorts by the upper 32 bits, and keeps equals in order. `spare` is as long as `keys`. Returns the
 * one of the two that holds the result. */
uint64_t *sh_sort_by_upper_half(uint64_t *keys, uint64_t *spare, size_t count);

#endif
