/* The one hierarchy that serves transforms, prefabs and lifetime.
 *
 * Links are kept by slot, outside the chunks, so gaining a child moves no row; they come in pages,
 * so slots that never had a relative cost nothing. A dead slot has no links. The shoal_parent
 * component repeats an entity's parent for the sake of queries, and sh_refresh_parent keeps it
 * right. No walk uses the stack.
 */
#ifndef SH_HIERARCHY_H
#define SH_HIERARCHY_H

#include "store/store.h"

enum { SH_LINK_PAGE = 1024 };

/* Slots, with zero for none. A first child's `previous` is the last child. */
typedef struct sh_links {
    uint32_t parent, first, next, previous;
} sh_links;

/* Changes to links, so that they can be taken back. */
typedef struct sh_link_change {
    uint32_t *link, old;
} sh_link_change;
typedef SH_ARRAY(sh_link_change) sh_journal;

enum { SH_CHANGES_PER_RELINK = 12 };

static inline bool sh_has_hierarchy(const sh_store *store) {
    return store->link_pages.count > 0;
}

/* Null if the slot's page does not exist. */
static inline sh_links *sh_links_at(const sh_store *store, uint32_t slot) {
    size_t page = slot / SH_LINK_PAGE;
    return page < store->link_pages.count && store->link_pages.items[page]
               ? &store->link_pages.items[page][slot % SH_LINK_PAGE]
               : NULL;
}

static inline sh_links sh_links_of(const sh_store *store, uint32_t slot) {
    const sh_links *links = sh_links_at(store, slot);
    return links ? *links : (sh_links){0};
}

static inline bool sh_has_relatives(const sh_store *store, uint32_t slot) {
    const sh_links *links = sh_links_at(store, slot);
    return links && (links->parent | links->first);
}

/* The slot after `slot` in a walk of `root`'s tree, parents first; zero at the end. Without
 * `descend` the walk leaves out the slot's own descendants. */
uint32_t sh_walk(const sh_store *store, uint32_t root, uint32_t slot, bool descend);

/* Whether `slot` is `root` or one of its descendants. */
bool sh_tree_holds(const sh_store *store, uint32_t root, uint32_t slot);

bool sh_reserve_links(sh_store *store, uint32_t slot);
void sh_trim_links(sh_store *store);
void sh_free_links(sh_store *store);

/* Makes `child` the last child of `parent`, or a root. Their links must be reserved, and `journal`
 * null or with room for SH_CHANGES_PER_RELINK more. */
void sh_relink(sh_store *store, uint32_t child, uint32_t parent, sh_journal *journal);
void sh_undo_links(sh_journal *journal);

/* Brings shoal_parent up to date in a relinked entity, and the depths below it. */
void sh_refresh_parent(sh_store *store, uint32_t slot);

/* After a large tree has been disabled or enabled at once, the store remembers its subtrees, so
 * that the same call on each of their roots does not walk them again. */
static inline bool sh_tree_is_uniform(const sh_store *store, uint32_t root, bool disabled) {
    return store->uniform_trees.count && store->uniformly_disabled == disabled &&
           sh_map_get(&store->uniform_trees, sh_entity_in(store, root).bits) != SH_ABSENT;
}
void sh_remember_uniform_tree(sh_store *store, uint32_t root, bool disabled);
/* For whatever gives a tree a new child, or disables or enables in another way. */
static inline void sh_forget_uniform_trees(sh_store *store) {
    sh_map_clear(&store->uniform_trees);
}

#endif
