/* A map from keys to the entities that hold them, in the order of their slots. Zeroed is empty.
 *
 * A short list is kept in order as it changes. A long one only notes its changes at its end, and is
 * *settled* when it is next wanted, so that many changes cost one pass over it.
 */
#ifndef SH_HOLDERS_H
#define SH_HOLDERS_H

#include "shoal/link.h"
#include "store/store.h"

typedef struct sh_holder_list {
    uint64_t key; /* Zero in an unused entry. */
    uint32_t count, settled, capacity;
    bool listed; /* It is among the map's `unsettled`. */
    union {
        shoal_entity one, *many;
    } items;
} sh_holder_list;

typedef struct sh_holders {
    sh_holder_list *lists;
    size_t count, capacity;
    SH_ARRAY(uint64_t) unsettled;
} sh_holders;

typedef struct sh_holder_change {
    uint64_t key;
    shoal_entity entity;
    bool adds;
} sh_holder_change;

/* These return false if there is no memory, and the map is then good only for freeing. */

bool sh_holders_change(sh_heap *heap, sh_holders *map, const sh_holder_change *changes,
                       size_t count);
bool sh_holders_settle(sh_heap *heap, sh_holders *map, uint64_t key);
bool sh_holders_settle_all(sh_heap *heap, sh_holders *map);

/* The key must be settled, except to ask whether there may be any. Any thread. */
shoal_entities sh_holders_of(const sh_holders *map, uint64_t key);

void sh_holders_free(sh_heap *heap, sh_holders *map);

#endif
