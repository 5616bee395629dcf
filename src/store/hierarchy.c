#include "store/hierarchy.h"

#include "shoal/entity.h"

#define LINK_PAGE_BYTES (SH_LINK_PAGE * sizeof(sh_links))

uint32_t sh_walk(const sh_store *store, uint32_t root, uint32_t slot, bool descend) {
    sh_links links = sh_links_of(store, slot);
    if (descend && links.first)
        return links.first;
    while (slot != root && slot) {
        if (links.next)
            return links.next;
        slot = links.parent;
        links = sh_links_of(store, slot);
    }
    return 0;
}

/* Climbs from the slot for no more steps than the tree has nodes, so that a long chain is cheap to
 * build from either end. */
bool sh_tree_holds(const sh_store *store, uint32_t root, uint32_t slot) {
    for (uint32_t node = root; node && slot; node = sh_walk(store, root, node, true)) {
        if (slot == root)
            return true;
        slot = sh_links_of(store, slot).parent;
    }
    return false;
}

bool sh_reserve_links(sh_store *store, uint32_t slot) {
    if (sh_links_at(store, slot))
        return true;
    size_t page = slot / SH_LINK_PAGE;
    if (!sh_reserve(store->heap, store->link_pages, page + 1))
        return false;
    while (store->link_pages.count <= page)
        store->link_pages.items[store->link_pages.count++] = NULL;
    sh_links *links = sh_pool_take(store->heap, LINK_PAGE_BYTES);
    if (links)
        store->link_pages.items[page] = memset(links, 0, LINK_PAGE_BYTES);
    return links != NULL;
}

void sh_trim_links(sh_store *store) {
    size_t needed = 0;
    for (size_t page = 0; page < store->link_pages.count; page++) {
        sh_links *links = store->link_pages.items[page];
        bool used = false;
        for (size_t i = 0; links && i < SH_LINK_PAGE && !used; i++)
            used = links[i].parent || links[i].first;
        if (used) {
            needed = page + 1;
        } else if (links) {
            sh_pool_give(store->heap, links, LINK_PAGE_BYTES);
            store->link_pages.items[page] = NULL;
        }
    }
    store->link_pages.count = needed;
}

void sh_free_links(sh_store *store) {
    sh_for (sh_links *, page, store->link_pages)
        sh_release(store->heap, *page, LINK_PAGE_BYTES);
    sh_array_free(store->heap, store->link_pages);
}

static void set_link(sh_journal *journal, uint32_t *link, uint32_t slot) {
    if (journal)
        journal->items[journal->count++] = (sh_link_change){link, *link};
    *link = slot;
}

static void unlink_child(sh_store *store, uint32_t child, sh_journal *journal) {
    sh_links *self = sh_links_at(store, child), *parent = sh_links_at(store, self->parent);
    uint32_t follower = self->next ? self->next : parent->first;
    set_link(journal, &sh_links_at(store, follower)->previous, self->previous);
    set_link(journal,
             parent->first == child ? &parent->first : &sh_links_at(store, self->previous)->next,
             self->next);
    set_link(journal, &self->parent, 0);
    set_link(journal, &self->next, 0);
    set_link(journal, &self->previous, 0);
}

void sh_relink(sh_store *store, uint32_t child, uint32_t parent, sh_journal *journal) {
    if (sh_links_of(store, child).parent)
        unlink_child(store, child, journal);
    if (!parent)
        return;
    sh_forget_uniform_trees(store);
    sh_links *self = sh_links_at(store, child), *above = sh_links_at(store, parent);
    set_link(journal, &self->parent, parent);
    if (!above->first) {
        set_link(journal, &above->first, child);
        set_link(journal, &self->previous, child);
        return;
    }
    sh_links *first = sh_links_at(store, above->first);
    set_link(journal, &sh_links_at(store, first->previous)->next, child);
    set_link(journal, &self->previous, first->previous);
    set_link(journal, &first->previous, child);
}

void sh_undo_links(sh_journal *journal) {
    for (; journal->count; journal->count--)
        *sh_last(*journal).link = sh_last(*journal).old;
}

/* Returns whether the depths below may be out of date. */
static bool write_parent(sh_store *store, uint32_t slot, bool relinked) {
    uint32_t parent = sh_links_of(store, slot).parent, depth = 0;
    if (!parent)
        return true;
    for (uint32_t above = parent; above && depth < SHOAL_DEEP; depth++)
        above = sh_links_of(store, above).parent;

    sh_location location = store->records.items[slot].location;
    const sh_chunk *chunk = sh_chunk_at(store, location);
    const sh_column *column = sh_find_column(chunk->archetype, store->types.all.items[SH_PARENT]);
    shoal_parent *value = (shoal_parent *)(void *)sh_cell(chunk, column, sh_row(location));
    bool moved = value->depth != depth;
    if (moved || relinked) {
        value->entity = sh_entity_in(store, parent);
        value->depth = depth;
        sh_stamp(chunk, column, sh_row(location), store->version);
    }
    return moved;
}

void sh_refresh_parent(sh_store *store, uint32_t slot) {
    for (uint32_t node = slot; node;)
        node = sh_walk(store, slot, node, write_parent(store, node, node == slot));
}

void sh_remember_uniform_tree(sh_store *store, uint32_t root, bool disabled) {
    for (uint32_t slot = root; slot;) {
        bool descend = sh_links_of(store, slot).first && !sh_tree_is_uniform(store, slot, disabled);
        /* This is only a cache: without memory for it, the next call walks the tree again. */
        if (descend &&
            !sh_map_add(store->heap, &store->uniform_trees, sh_entity_in(store, slot).bits, 0))
            return;
        slot = sh_walk(store, root, slot, descend);
    }
}
