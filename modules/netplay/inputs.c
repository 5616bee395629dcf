#include "netplay/inputs.h"

#include "support/vector.h"

static size_t record_size(const sh_inputs *inputs) {
    return 1 + inputs->packed_size;
}

static uint8_t *record_at(const sh_inputs *inputs, uint32_t player, uint64_t tick) {
    return inputs->records +
           ((size_t)(tick % SH_KEPT_TICKS) * inputs->players + player) * record_size(inputs);
}

static uint8_t *guess_at(const sh_inputs *inputs, uint32_t player, uint64_t tick) {
    return inputs->guesses +
           ((size_t)(tick % SH_GUESSED_TICKS) * inputs->players + player) * record_size(inputs);
}

bool sh_inputs_allocate(sh_inputs *inputs, shoal_allocator allocator) {
    size_t row = inputs->players * record_size(inputs);
    inputs->records = take_block(allocator, SH_KEPT_TICKS, row);
    inputs->guesses = take_block(allocator, SH_GUESSED_TICKS, row);
    return inputs->records && inputs->guesses;
}

void sh_inputs_release(sh_inputs *inputs, shoal_allocator allocator) {
    size_t row = inputs->players * record_size(inputs);
    give_block(allocator, inputs->records, SH_KEPT_TICKS, row);
    give_block(allocator, inputs->guesses, SH_GUESSED_TICKS, row);
}

const uint8_t *sh_recorded(const sh_inputs *inputs, uint32_t player, uint64_t tick) {
    const uint8_t *record = record_at(inputs, player, tick);
    return record[0] ? record + 1 : NULL;
}

void sh_decide(sh_inputs *inputs, uint32_t player, const uint8_t *packed) {
    uint8_t *record = record_at(inputs, player, inputs->known[player]);
    record[0] = packed != NULL;
    if (packed)
        memmove(record + 1, packed, inputs->packed_size);
    else
        memset(record + 1, 0, inputs->packed_size);
    inputs->known[player]++;
}

void sh_decide_absent(sh_inputs *inputs, uint32_t player, uint64_t end) {
    while (inputs->known[player] < end)
        sh_decide(inputs, player, NULL);
}

void sh_give(sh_inputs *inputs, const void *value) {
    /* What the host has decided stands, even if it has not waited for this peer. */
    if (inputs->given >= inputs->known[inputs->own]) {
        uint8_t *record = record_at(inputs, inputs->own, inputs->given);
        record[0] = 1;
        shoal_input_pack(inputs->type, value, record + 1);
    }
    inputs->given++;
    if (inputs->own == 0)
        inputs->known[0] = inputs->given;
}

uint64_t sh_all_known(const sh_inputs *inputs) {
    uint64_t least = SH_NEVER;
    for (uint32_t player = 0; player < inputs->players; player++)
        if (inputs->known[player] < least)
            least = inputs->known[player];
    return least;
}

static void predict_next(const sh_inputs *inputs, uint8_t *record) {
    if (!record[0] || !inputs->predict)
        return;
    _Alignas(SHOAL_MAX_ALIGNMENT) uint8_t value[SHOAL_MAX_INPUT_SIZE] = {0};
    shoal_input_unpack(inputs->type, record + 1, value);
    inputs->predict(value, inputs->user);
    shoal_input_pack(inputs->type, value, record + 1);
}

bool sh_guess(sh_inputs *inputs, uint64_t tick) {
    size_t size = record_size(inputs);
    bool differs = false;
    for (uint32_t player = 0; player < inputs->players; player++) {
        uint8_t best[1 + SHOAL_MAX_INPUT_SIZE];
        bool given = player == inputs->own && tick >= inputs->enters && tick < inputs->given;
        if (given || tick < inputs->known[player]) {
            memcpy(best, record_at(inputs, player, tick), size);
        } else {
            memcpy(best, guess_at(inputs, player, tick - 1), size);
            predict_next(inputs, best);
        }
        differs |= memcmp(guess_at(inputs, player, tick), best, size) != 0;
        memcpy(guess_at(inputs, player, tick), best, size);
    }
    return differs;
}

void sh_unpack_guess(const sh_inputs *inputs, uint64_t tick, sh_step_inputs *step) {
    size_t size = inputs->type->type->size;
    step->present = 0;
    for (uint32_t player = 0; player < inputs->players; player++) {
        const uint8_t *record = guess_at(inputs, player, tick);
        uint8_t *value = step->values + player * size;
        if (record[0] && shoal_input_unpack(inputs->type, record + 1, value))
            step->present |= 1U << player;
        else
            memcpy(value, inputs->type->default_value, size);
    }
}
