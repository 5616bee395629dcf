/* Which entities hold a key in one type: a link's target, or the hash of a name.
 *
 * An index is derived, so no image holds it. It remembers the keys of each band, and catches up by
 * comparing the bands whose stamps have moved. Calls, jobs, playback, merges and restores are all
 * the same to it. If memory runs out it is emptied, and the next catching up starts afresh.
 */
#ifndef SH_INDEX_H
#define SH_INDEX_H

#include "store/holders.h"

typedef struct sh_index {
    const sh_type *type; /* If it has no links, its first field is the text that gives the key. */
    sh_holders holders;
    uint64_t seen;                            /* The moment of the last catching up. */
    SH_ARRAY(struct sh_indexed_band *) bands; /* By location; null where the type is not. */

    /* Targets that may be dead. With `suspects_all`, any may be. */
    SH_ARRAY(shoal_entity) suspects;
    bool suspects_all;
} sh_index;

/* Makes the type's index if need be, and brings it up to date. With `settled`, every list can then
 * be read. No job may be writing the type. False if there is no memory. */
bool sh_index_catch_up(sh_store *store, sh_type *type, bool settled);

/* Settles one list, and returns false if there is no memory. */
bool sh_index_find(sh_store *store, sh_index *index, uint64_t key, shoal_entities *found);

/* It needs no memory: without any, it suspects all. */
void sh_index_suspect(sh_store *store, sh_index *index, shoal_entity target);

/* The text ends at a zero or after `size` bytes. An empty one has the key zero, which is none. */
uint64_t sh_key_of_text(const char *text, size_t size);

void sh_indexes_review(sh_store *store);
void sh_indexes_finish(sh_store *store);

#endif
