#include "command/queue.h"

void sh_queue_append(sh_queue *queue, shoal_command_buffer *buffer) {
    for (size_t i = queue->buffers.count; i-- > queue->playing && !buffer->main.earlier;) {
        shoal_command_buffer *other = queue->buffers.items[i];
        if (other->request != buffer->request)
            break;
        if (other->held && sh_share_placeholders(other, buffer))
            buffer->main.earlier = &other->main;
    }
    buffer->queued = true;
    queue->buffers.items[queue->buffers.count++] = buffer;
}

void sh_queue_clear(sh_queue *queue) {
    sh_for (shoal_command_buffer *, buffer, queue->buffers) {
        sh_command_buffer_clear(*buffer);
        (*buffer)->queued = false;
    }
    queue->buffers.count = queue->resolutions.count = queue->resolved.count = queue->playing = 0;
}

void sh_queue_review(sh_queue *queue, sh_review *review) {
    size_t held = sh_held_bytes(queue->resolved) + sh_held_bytes(queue->resolutions);
    if (!held || !sh_review_releases(review, held, queue->resolved_needed_at))
        return;
    sh_array_fit(review->heap, queue->resolutions);
    sh_array_fit(review->heap, queue->resolved);
}

void sh_queue_free(sh_heap *heap, sh_queue *queue) {
    sh_array_free(heap, queue->buffers);
    sh_array_free(heap, queue->resolutions);
    sh_array_free(heap, queue->resolved);
}

const sh_resolution *sh_queue_find(const sh_queue *queue, shoal_entity placeholder) {
    for (size_t low = 0, high = queue->resolutions.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        const sh_resolution *resolution = &queue->resolutions.items[middle];
        if (placeholder.bits < resolution->base)
            high = middle;
        else if (placeholder.bits - resolution->base >= resolution->count)
            low = middle + 1;
        else
            return resolution;
    }
    return NULL;
}
