/* The events that one run of a job receives and emits.
 *
 * Each batch emits into pages of its own. When the job is done they go into the channels in the
 * order of the batches, so it does not matter which thread ran which.
 */
#ifndef SH_MAIL_H
#define SH_MAIL_H

#include "query/sweep.h"
#include "store/channel.h"

typedef struct sh_outbox {
    char *next, *end; /* In the last page. */
    struct sh_mail_page *first, *last;
} sh_outbox;

/* A sweep has one of these for each term. */
typedef struct sh_mail {
    sh_inbox inbox;      /* For a term that receives. */
    sh_outbox *outboxes; /* For a term that emits: one for each batch. */
} sh_mail;

/* Gives the sweep its mail, with empty inboxes. Its batches must be counted. False without memory.
 */
bool sh_open_mail(sh_store *store, sh_sweep *sweep, sh_arena *arena);
void sh_send_mail(const sh_sweep *sweep);

#endif
