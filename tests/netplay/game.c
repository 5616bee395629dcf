#include "netplay/game.h"

static void act(shoal_batch *batch) {
    const game *rules = shoal_batch_data(batch);
    const Pad *pads = shoal_read(batch, Pad);
    const shoal_player *players = shoal_read(batch, shoal_player);
    Score *score = shoal_lookup_write(batch, rules->board, Score);
    for (size_t i = 0; score && i < shoal_batch_count(batch); i++) {
        score->points = score->points * 31 + pads[i].stance + 4U * players[i].present +
                        8U * !shoal_is_null(pads[i].target);
        if (!pads[i].fire)
            continue;
        shoal_batch_emit(batch, Fired, {players[i].number});
        shoal_commands *commands = shoal_batch_commands(batch);
        shoal_entity shot = shoal_cmd_create(commands);
        shoal_cmd_add_value(commands, shot, Shot, {20, pads[i].push});
    }
    if (score && shoal_batch_time(batch).tick + 1 == rules->cheat_at)
        score->points++;
}

static void fly(shoal_batch *batch) {
    Shot *shots = shoal_write(batch, Shot);
    for (size_t i = 0; i < shoal_batch_count(batch); i++) {
        shots[i].height *= 0.5F;
        shots[i].life--;
        if (!shots[i].life)
            shoal_cmd_destroy(shoal_batch_commands(batch), shoal_batch_entities(batch)[i]);
    }
}

typedef struct Rock {
    uint64_t shape[16];
} Rock;
SHOAL_COMPONENT(Rock, SHOAL_U64(shape));

void build_game(shoal_world *world, game *rules, uint32_t players, size_t scenery) {
    shoal_system_add(world, &(shoal_system_desc){
                                .name = "Act",
                                .group = SHOAL_FIXED_STEP,
                                .query = SHOAL_QUERY(SHOAL_READ(Pad), SHOAL_READ(shoal_player),
                                                     SHOAL_LOOKUP_WRITE(Score), SHOAL_EMITS(Fired)),
                                .job = act,
                                .serial = true,
                                .user = rules});
    shoal_system_add(world, &(shoal_system_desc){.name = "Fly",
                                                 .group = SHOAL_FIXED_STEP,
                                                 .query = SHOAL_QUERY(SHOAL_WRITE(Shot)),
                                                 .job = fly,
                                                 .batch_size = 8});
    rules->board = shoal_create_with(world, SHOAL_ADD(Score));
    shoal_create_many(world, ((const shoal_type *[]){SHOAL_TYPE(Rock), NULL}), scenery, NULL);
    shoal_players_create(world, Pad, players);
}

static uint32_t noise(uint64_t seed) {
    seed = (seed + 1) * 0x9E3779B97F4A7C15U;
    return (uint32_t)((seed ^ seed >> 31) * 0xBF58476D1CE4E5B9U >> 32);
}

void poll_bot(shoal_world *world, uint32_t player, uint64_t tick, void *input, void *user) {
    (void)world;
    (void)user;
    uint32_t held = noise(tick / 16 * 8 + player);
    *(Pad *)input = (Pad){.fire = noise(tick * 8 + player) % 11 == 0,
                          .push = (float)(held % 7),
                          .stance = (uint8_t)(held % 3),
                          .target = {(uint64_t)(held % 2) << 32 | held % 13}};
}

void predict_no_fire(void *input, void *user) {
    (void)user;
    ((Pad *)input)->fire = false;
}

void reseal(uint8_t *bytes, size_t size) {
    uint32_t sum = 2166136261U;
    for (size_t i = 0; i + 4 < size; i++)
        sum = (sum ^ bytes[i]) * 16777619U;
    for (size_t i = 0; size >= 4 && i < 4; i++)
        bytes[size - 4 + i] = (uint8_t)(sum >> 8 * i);
}
