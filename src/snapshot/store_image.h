/* The entities of an image: slots, ties, and a table for each archetype. */
#ifndef SH_STORE_IMAGE_H
#define SH_STORE_IMAGE_H

#include "snapshot/image.h"

void sh_write_store(sh_image_output *out, sh_store *store);

/* What the first pass found. Start with zeros. */
typedef struct sh_store_image {
    uint64_t version;
    uint32_t slot_count, free_count, retired_count, entity_count, page_count, table_count;
    const char *free;
    const char **pages;
    struct sh_table_image *tables;
} sh_store_image;

void sh_read_store(sh_image_input *in, sh_store_image *image);
/* This follows unless the input has failed. sh_store_settle ends the operation either way. */
void sh_commit_store(sh_store *store, const sh_store_image *image, bool trusted);

#endif
