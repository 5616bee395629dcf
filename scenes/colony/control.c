/* From the pointer and keys to a Command. The selection stays on this machine. */
#include "rules.h"

static int selected_squad(shoal_world *world, const Base *base) {
    for (int squad = 0; squad < SQUADS; squad++)
        if (shoal_has(world, base->squads[squad], Selected))
            return squad;
    return 0;
}

static bool has_member_at(shoal_world *world, shoal_entity squad, shoal_vec3 point) {
    shoal_entities members = shoal_sources(world, squad, Member);
    for (size_t i = 0; i < members.count; i++)
        if (within(place_of(world, members.items[i]), point, 1))
            return true;
    return false;
}

static uint8_t kind_asked_for(const shoal_input *devices) {
    if (devices->keys['w'])
        return WORKER;
    if (devices->keys['e'])
        return KNIGHT;
    return devices->keys['r'] ? ARCHER : NO_UNIT;
}

void control_colony(shoal_world *world, uint32_t player, const shoal_input *devices, void *input,
                    void *user) {
    (void)user;
    shoal_entity home = colony_base(world, player);
    if (shoal_is_null(home))
        return;
    Base base = *shoal_get(world, home, Base);
    int before = selected_squad(world, &base), squad = before;
    bool picked = false;
    for (int other = 0; other < SQUADS; other++) {
        bool clicked = devices->clicked && other != before &&
                       has_member_at(world, base.squads[other], devices->pointer);
        picked |= clicked;
        squad = clicked || devices->keys['1' + other] ? other : squad;
    }
    if (squad != before)
        shoal_remove(world, base.squads[before], Selected);
    if (!shoal_has(world, base.squads[squad], Selected))
        shoal_add(world, base.squads[squad], Selected);

    /* An idle player's commands are all alike, so the other peer predicts them rightly. */
    Command *command = input;
    command->train = kind_asked_for(devices);
    command->march = devices->clicked && !picked;
    if (command->train || command->march)
        command->squad = (uint8_t)squad;
    if (command->march) {
        command->x = devices->pointer.x;
        command->z = devices->pointer.z;
    }
}

/* A key is likely to stay down for another tick, but a click happens once. */
void predict_colony(void *input, void *user) {
    (void)user;
    Command *command = input;
    *command = (Command){.squad = command->train ? command->squad : 0, .train = command->train};
}
