/* A state on its way to a peer, in pieces. The receiver says which it has, and the sender goes
 * round those of a window that are still missing. */
#ifndef SH_NETPLAY_TRANSFER_H
#define SH_NETPLAY_TRANSFER_H

#include "shoal/snapshot.h"
#include "shoal/world.h"

enum { SH_PIECE_SIZE = 1024, SH_PIECE_WINDOW = 256 };

typedef struct sh_piece {
    uint64_t tick, state_size, index;
    const uint8_t *bytes;
    size_t size;
} sh_piece;

typedef struct sh_receipt {
    uint64_t first_missing;
    uint8_t arrived[SH_PIECE_WINDOW / 8]; /* A bit for each piece from that one on. */
} sh_receipt;

typedef struct sh_outgoing {
    shoal_snapshot *state; /* Null while nothing is being sent. */
    sh_receipt receipt;
    uint64_t cursor;
} sh_outgoing;

typedef struct sh_incoming {
    uint8_t *bytes; /* The state, then a byte for each piece that says whether it has come. */
    size_t size, first_missing;
} sh_incoming;

uint64_t sh_count_pieces(uint64_t state_size);

/* Fills `pieces` with up to `most` different ones that the receiver lacks, and returns how many. */
size_t sh_next_pieces(sh_outgoing *outgoing, uint64_t tick, sh_piece *pieces, size_t most);
void sh_outgoing_release(sh_outgoing *outgoing);

/* The piece must be well formed, and of a state of the size that earlier ones gave. Returns false
 * without memory. */
bool sh_take_piece(sh_incoming *incoming, const sh_piece *piece, shoal_allocator allocator);
bool sh_has_arrived(const sh_incoming *incoming);
sh_receipt sh_receipt_of(const sh_incoming *incoming);
void sh_incoming_release(sh_incoming *incoming, shoal_allocator allocator);

#endif
