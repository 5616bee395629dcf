#include "netplay/transfer.h"

#include "support/vector.h"

uint64_t sh_count_pieces(uint64_t state_size) {
    return (state_size + SH_PIECE_SIZE - 1) / SH_PIECE_SIZE;
}

size_t sh_next_pieces(sh_outgoing *outgoing, uint64_t tick, sh_piece *pieces, size_t most) {
    size_t size = 0;
    const uint8_t *bytes = shoal_snapshot_bytes(outgoing->state, &size);
    const sh_receipt *receipt = &outgoing->receipt;
    size_t count = 0;
    for (size_t tries = 0; tries < SH_PIECE_WINDOW && count < most; tries++) {
        if (outgoing->cursor - receipt->first_missing >= SH_PIECE_WINDOW)
            outgoing->cursor = receipt->first_missing;
        uint64_t index = outgoing->cursor++;
        uint64_t bit = index - receipt->first_missing;
        if (index >= sh_count_pieces(size) || receipt->arrived[bit / 8] >> bit % 8 & 1)
            continue;
        size_t offset = (size_t)index * SH_PIECE_SIZE;
        size_t length = size - offset < SH_PIECE_SIZE ? size - offset : SH_PIECE_SIZE;
        pieces[count++] = (sh_piece){tick, size, index, bytes + offset, length};
    }
    return count;
}

void sh_outgoing_release(sh_outgoing *outgoing) {
    shoal_snapshot_destroy(outgoing->state);
    *outgoing = (sh_outgoing){0};
}

static size_t block_size(size_t state_size) {
    return state_size + (size_t)sh_count_pieces(state_size);
}

bool sh_take_piece(sh_incoming *incoming, const sh_piece *piece, shoal_allocator allocator) {
    if (!incoming->bytes) {
        if (piece->state_size <= SIZE_MAX / 4)
            incoming->bytes = take_block(allocator, block_size((size_t)piece->state_size), 1);
        if (!incoming->bytes)
            return false;
        incoming->size = (size_t)piece->state_size;
    }
    uint8_t *arrived = incoming->bytes + incoming->size;
    if (!arrived[piece->index])
        memcpy(incoming->bytes + piece->index * SH_PIECE_SIZE, piece->bytes, piece->size);
    arrived[piece->index] = 1;
    while (!sh_has_arrived(incoming) && arrived[incoming->first_missing])
        incoming->first_missing++;
    return true;
}

bool sh_has_arrived(const sh_incoming *incoming) {
    return incoming->bytes && incoming->first_missing == sh_count_pieces(incoming->size);
}

sh_receipt sh_receipt_of(const sh_incoming *incoming) {
    sh_receipt receipt = {.first_missing = incoming->first_missing};
    uint64_t left = sh_count_pieces(incoming->size) - incoming->first_missing;
    for (size_t bit = 0; bit < SH_PIECE_WINDOW && bit < left; bit++)
        if (incoming->bytes[incoming->size + incoming->first_missing + bit])
            receipt.arrived[bit / 8] |= (uint8_t)(1U << bit % 8);
    return receipt;
}

void sh_incoming_release(sh_incoming *incoming, shoal_allocator allocator) {
    give_block(allocator, incoming->bytes, block_size(incoming->size), 1);
    *incoming = (sh_incoming){0};
}
