/* The text "file:line" for each pair of a file's address and a line. Any thread may ask, and one
 * that asks for a known pair takes no lock, since jobs do so for every command. Zeroed is empty. */
#ifndef SH_SITES_H
#define SH_SITES_H

#include "base/atomic.h"
#include "base/heap.h"

enum { SH_SITE_BUCKETS = 256 };

/* A link is written once. `target` may be read after `is_set` has been seen. */
typedef struct sh_site_link {
    uint32_t is_set;
    void *target;
} sh_site_link;

typedef struct sh_sites {
    sh_site_link buckets; /* To an array of links, each the start of a chain. */
} sh_sites;

typedef struct sh_site {
    const char *file;
    int line;
    sh_site_link next;
    size_t bytes;
    char text[];
} sh_site;

static inline void *sh_follow_site_link(const sh_site_link *link) {
    return sh_atomic_load(&link->is_set) ? link->target : NULL;
}

static inline sh_site_link *sh_site_bucket(sh_site_link *buckets, const char *file, int line) {
    return &buckets[((uintptr_t)file / 8 + (unsigned)line) % SH_SITE_BUCKETS];
}

/* The text of a site that has been kept, or null. */
static inline const char *sh_find_site(const sh_sites *sites, const char *file, int line) {
    sh_site_link *buckets = sh_follow_site_link(&sites->buckets);
    const sh_site *site = buckets ? sh_follow_site_link(sh_site_bucket(buckets, file, line)) : NULL;
    while (site && (site->file != file || site->line != line))
        site = sh_follow_site_link(&site->next);
    return site ? site->text : NULL;
}

/* Finds or adds a site. `mutex` guards the adding. Null if there is no memory. */
const char *sh_keep_site(sh_heap *heap, sh_mutex *mutex, sh_sites *sites, const char *file,
                         int line);
void sh_sites_finish(sh_heap *heap, sh_sites *sites);

#endif
