#include "base/sites.h"

#include <stdio.h>

enum { SITE_LINE_BYTES = sizeof ":-2147483648" };

/* Gives the block back if another thread has set the link first. */
static void set_site_link(sh_heap *heap, sh_mutex *mutex, sh_site_link *link, void *block,
                          size_t bytes) {
    sh_lock(mutex);
    bool first = !sh_follow_site_link(link);
    if (first) {
        link->target = block;
        sh_atomic_store(&link->is_set, true);
    }
    sh_unlock(mutex);
    if (!first)
        sh_release(heap, block, bytes);
}

static bool add_site_buckets(sh_heap *heap, sh_mutex *mutex, sh_sites *sites) {
    size_t bytes = SH_SITE_BUCKETS * sizeof(sh_site_link);
    void *buckets = sh_allocate_zeroed(heap, bytes);
    if (buckets)
        set_site_link(heap, mutex, &sites->buckets, buckets, bytes);
    return buckets != NULL;
}

static bool add_site(sh_heap *heap, sh_mutex *mutex, sh_site_link *link, const char *file,
                     int line) {
    size_t text_bytes = strlen(file) + SITE_LINE_BYTES, bytes = sizeof(sh_site) + text_bytes;
    sh_site *site = sh_allocate_zeroed(heap, bytes);
    if (!site)
        return false;
    site->file = file;
    site->line = line;
    site->bytes = bytes;
    snprintf(site->text, text_bytes, "%s:%d", file, line);
    set_site_link(heap, mutex, link, site, bytes);
    return true;
}

const char *sh_keep_site(sh_heap *heap, sh_mutex *mutex, sh_sites *sites, const char *file,
                         int line) {
    if (!sh_follow_site_link(&sites->buckets) && !add_site_buckets(heap, mutex, sites))
        return NULL;
    sh_site_link *link = sh_site_bucket(sites->buckets.target, file, line);
    while (sh_follow_site_link(link) || add_site(heap, mutex, link, file, line)) {
        sh_site *site = link->target;
        if (site->file == file && site->line == line)
            return site->text;
        link = &site->next;
    }
    return NULL;
}

void sh_sites_finish(sh_heap *heap, sh_sites *sites) {
    sh_site_link *buckets = sites->buckets.target;
    if (!buckets)
        return;
    for (size_t i = 0; i < SH_SITE_BUCKETS; i++)
        for (sh_site *site = buckets[i].target, *next; site; site = next) {
            next = site->next.target;
            sh_release(heap, site, site->bytes);
        }
    sh_release(heap, buckets, SH_SITE_BUCKETS * sizeof *buckets);
}
