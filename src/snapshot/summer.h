/* The checksum's hash of a stream of bytes, which does not care in what portions they come.
 *
 * A value goes in as its described fields, in the order of its declaration and with nothing between
 * them. So padding and ignored members, which differ between platforms, take up no room at all.
 */
#ifndef SH_SUMMER_H
#define SH_SUMMER_H

#include "store/value.h"

enum { SH_SUM_LANES = 4, SH_SUM_BLOCK = SH_SUM_LANES * sizeof(uint64_t) };

typedef struct sh_summer {
    uint64_t lanes[SH_SUM_LANES];
    uint64_t total; /* Bytes that have gone into the lanes. */
    size_t waiting;
    char buffer[16 * SH_SUM_BLOCK];
} sh_summer;

void sh_begin_sum(sh_summer *summer, uint64_t seed);
void sh_sum_bytes(sh_summer *summer, const void *bytes, size_t size);
void sh_sum_items(sh_summer *summer, const sh_type *type, sh_items items);
uint64_t sh_end_sum(sh_summer *summer);

/* These two are whole sums. The second takes the place of sh_hash_value. */
uint64_t sh_checksum_bytes(uint64_t seed, const void *bytes, size_t size);
uint64_t sh_checksum_value(uint64_t seed, const sh_type *type, const void *value);

#endif
