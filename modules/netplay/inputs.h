/* Each player's inputs for the ticks near the present, and the guesses that steps ran with.
 *
 * A record is one byte that says whether the player is present, then the packed input, or zeros.
 * The host decides every record. A guest's own are only proposals until the host sends them back.
 */
#ifndef SH_NETPLAY_INPUTS_H
#define SH_NETPLAY_INPUTS_H

#include "shoal/netplay.h"
#include "shoal/world.h"

#define SH_NEVER UINT64_MAX

enum {
    SH_KEPT_TICKS = 4096,   /* Records of each player, in a ring. */
    SH_FUTURE_TICKS = 1024, /* How many of them may lie past the confirmed tick. */
    SH_GUESSED_TICKS = 128  /* Guesses of each player, in a ring. */
};
_Static_assert(SH_GUESSED_TICKS > +SHOAL_MAX_PREDICTION, "every unconfirmed step keeps its guess");

typedef struct sh_inputs {
    const shoal_type_info *type;
    size_t packed_size;
    uint32_t players;
    uint8_t *records, *guesses;
    uint64_t known[SHOAL_MAX_PLAYERS]; /* Each player's first tick that is not decided. */

    uint32_t own;    /* This peer's player. */
    uint64_t enters; /* The first tick that it plays, or SH_NEVER while that is open. */
    uint64_t given;  /* It has given records from `enters` up to this tick. */

    shoal_predict_fn predict;
    void *user;
} sh_inputs;

/* The structs of one step, as shoal_players_step() takes them. */
typedef struct sh_step_inputs {
    _Alignas(SHOAL_MAX_ALIGNMENT) uint8_t values[SHOAL_MAX_PLAYERS * SHOAL_MAX_INPUT_SIZE];
    uint32_t present;
} sh_step_inputs;

bool sh_inputs_allocate(sh_inputs *inputs, shoal_allocator allocator);
void sh_inputs_release(sh_inputs *inputs, shoal_allocator allocator);

/* The packed input of a record, or null if the player is absent. */
const uint8_t *sh_recorded(const sh_inputs *inputs, uint32_t player, uint64_t tick);
/* Decides the player's next record. `packed` is null for an absent player. */
void sh_decide(sh_inputs *inputs, uint32_t player, const uint8_t *packed);
/* Decides that the player is absent in all its open ticks before `end`. */
void sh_decide_absent(sh_inputs *inputs, uint32_t player, uint64_t end);
/* Records a struct as this peer's next input. */
void sh_give(sh_inputs *inputs, const void *value);
/* The first tick that lacks some player's decided record. */
uint64_t sh_all_known(const sh_inputs *inputs);

/* Keeps the best guess at a tick, and returns whether it differs from the one that was kept. The
 * tick before must have its best guess. */
bool sh_guess(sh_inputs *inputs, uint64_t tick);
void sh_unpack_guess(const sh_inputs *inputs, uint64_t tick, sh_step_inputs *step);

#endif
