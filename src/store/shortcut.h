/* Cached answers for single calls: where an archetype keeps a type, and which archetype an entity
 * goes to when it gains or loses it.
 *
 * The table has a fixed size, and a new answer overwrites whatever had its place. Only the main
 * thread uses it. Working an answer out allocates nothing, so it finds only types and archetypes
 * that the general path has made before. A null declaration stands for the prefab tag, which is
 * neither plain nor ordinary, so its shortcut serves only for cloning.
 */
#ifndef SH_SHORTCUT_H
#define SH_SHORTCUT_H

#include "store/store.h"

/* Always returns the place of that pair, which may then hold another. */
static SH_ALWAYS_INLINE sh_shortcut *sh_shortcut_place(sh_store *store, const sh_archetype *from,
                                                       const shoal_type *declared) {
    uint32_t key = (uint32_t)((uintptr_t)from + (uintptr_t)declared);
    return &store->shortcuts[key * (uint32_t)(SH_GOLDEN >> 32) >> (32 - SH_SHORTCUT_BITS)];
}

static SH_ALWAYS_INLINE bool sh_shortcut_is_for(const sh_shortcut *shortcut,
                                                const sh_archetype *from,
                                                const shoal_type *declared) {
    return shortcut->from == from && shortcut->declared == declared;
}

/* Works the answer out afresh. It is good until the next call of this header. */
const sh_shortcut *sh_learn_shortcut(sh_store *store, const sh_archetype *from,
                                     const shoal_type *declared);

static SH_ALWAYS_INLINE const sh_shortcut *
sh_shortcut_for(sh_store *store, const sh_archetype *from, const shoal_type *declared) {
    const sh_shortcut *known = sh_shortcut_place(store, from, declared);
    return SH_LIKELY(sh_shortcut_is_for(known, from, declared))
               ? known
               : sh_learn_shortcut(store, from, declared);
}

/* The archetype whose types' hashes sum to the key, or null. It may be another with the same key.
 */
sh_archetype *sh_archetype_with_key(const sh_store *store, uint64_t key);

#endif
