#include "query/mail.h"

enum { PAGE_BYTES = 4096 };

typedef struct sh_mail_page {
    struct sh_mail_page *next;
    size_t count; /* Set when the page is closed. */
    char events[];
} sh_mail_page;

static size_t page_size_for(const sh_type *type) {
    return SH_MAX(sizeof(sh_mail_page) + type->size, (size_t)PAGE_BYTES);
}

bool sh_open_mail(sh_store *store, sh_sweep *sweep, sh_arena *arena) {
    sweep->mail = sh_arena_array(store->heap, arena, sweep->query.count, sizeof(sh_mail));
    for (uint32_t i = 0; sweep->mail && i < sweep->query.count; i++) {
        const sh_term *term = &sweep->query.terms[i];
        sweep->mail[i] = (sh_mail){.outboxes = NULL};
        if (!sh_is_event(term->type) || !(term->flags & SHOAL_TERM_WRITE))
            continue;
        sh_outbox *outboxes =
            sh_arena_array(store->heap, arena, sweep->batch_count, sizeof *outboxes);
        if (!outboxes || !sh_open_channel(store, term->type))
            return false;
        sweep->mail[i].outboxes = memset(outboxes, 0, sweep->batch_count * sizeof *outboxes);
    }
    return sweep->mail != NULL;
}

static void close_page(const sh_outbox *outbox, const sh_type *type) {
    if (outbox->last)
        outbox->last->count = (size_t)(outbox->next - outbox->last->events) / sh_mailed_size(type);
}

static void lose_events(const sh_store *store, sh_origin origin) {
    sh_reporter_lose_work(store->reporter, SHOAL_ERROR_OUT_OF_MEMORY);
    sh_report_shortage(store->reporter, SHOAL_ERROR_OUT_OF_MEMORY, origin, "emitting events");
}

bool sh_extend_outbox(const shoal_batch *batch, sh_outbox *outbox, const sh_type *type,
                      const char *site) {
    size_t size = page_size_for(type);
    sh_mail_page *page = sh_pool_take(batch->sweep->store->heap, size);
    if (!page) {
        lose_events(batch->sweep->store, sh_batch_origin(batch, site));
        return false;
    }
    close_page(outbox, type);
    page->next = NULL;
    *(outbox->last ? &outbox->last->next : &outbox->first) = page;
    outbox->last = page;
    outbox->next = page->events;
    outbox->end = (char *)page + size;
    return true;
}

static bool send_outbox(const sh_sweep *sweep, const sh_outbox *outbox, const sh_type *type) {
    bool sent = true;
    close_page(outbox, type);
    for (sh_mail_page *page = outbox->first, *next; page; page = next) {
        next = page->next;
        sent &= sh_channel_append(sweep->store, type->channel, page->events, page->count,
                                  sweep->time.tick);
        sh_pool_give(sweep->store->heap, page, page_size_for(type));
    }
    return sent;
}

void sh_send_mail(const sh_sweep *sweep) {
    bool sent = true;
    for (uint32_t i = 0; i < sweep->query.count; i++)
        for (size_t batch = 0; sweep->mail[i].outboxes && batch < sweep->batch_count; batch++)
            sent &= send_outbox(sweep, &sweep->mail[i].outboxes[batch], sweep->query.terms[i].type);
    if (!sent)
        lose_events(sweep->store, sweep->origin);
}
