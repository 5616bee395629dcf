/* Ordering a group: by rank, then as added, with whatever a member must follow pulled ahead of it.
 * The simulated members are ordered first, as if there were no local ones, and then keep that
 * order. Time is linear in the members and their rules. */
#include "system/world.h"

#include <stdio.h>

typedef struct order_rule {
    shoal_system *earlier;
    struct order_rule *next;
} order_rule;

typedef struct order_node {
    order_rule *rules, **last_rule;
    shoal_system *wanted_by; /* The way back, while it is being visited. */
    enum { UNVISITED, VISITING, PLACED } state;
} order_node;

typedef struct group_sorter {
    shoal_world *world;
    shoal_system *group;
    order_node *nodes;
    sh_origin origin;
    bool with_local;
} group_sorter;

static sh_problem problem_of(const shoal_system *system, shoal_status code) {
    return (sh_problem){.code = code,
                        .origin = {system->request.sweep.origin.site, system->name, 0}};
}

static shoal_status add_rule(group_sorter *sorter, const shoal_system *author,
                             shoal_system *earlier, const shoal_system *later) {
    if (earlier->rank > later->rank)
        return sh_report(&sorter->world->reporter, problem_of(author, SHOAL_ERROR_ORDER_CYCLE),
                         "%s cannot run before %s, whose place in %s is earlier", earlier->name,
                         later->name, sorter->group->name);
    order_rule *rule = sh_scratch(&sorter->world->store, 1, sizeof *rule);
    if (!rule)
        return sh_report_shortage(&sorter->world->reporter, SHOAL_ERROR_OUT_OF_MEMORY,
                                  sorter->origin, "ordering systems");
    *rule = (order_rule){earlier, NULL};
    order_node *node = &sorter->nodes[later->position];
    *node->last_rule = rule;
    node->last_rule = &rule->next;
    return SHOAL_OK;
}

static shoal_status add_rules(group_sorter *sorter, shoal_system *system, const char *names,
                              bool before) {
    while (names && *(names += strspn(names, ", "))) {
        size_t length = strcspn(names, ","), trimmed = length;
        while (names[trimmed - 1] == ' ')
            trimmed--;
        char name[SHOAL_MAX_NAME + 2];
        snprintf(name, sizeof name, "%.*s", (int)SH_MIN(trimmed, sizeof name - 1), names);
        names += length;

        shoal_system *other = sh_system_named(sorter->world, name);
        bool exists = other && other->added;
        if (!exists || other->group != sorter->group)
            return sh_report(&sorter->world->reporter,
                             problem_of(system, SHOAL_ERROR_UNKNOWN_SYSTEM),
                             "cannot run %s %s, which is %s%s; rules order the members of %s",
                             before ? "before" : "after", name, exists ? "in " : "no system",
                             !exists              ? ""
                             : other->group->name ? other->group->name
                                                  : "the frame",
                             sorter->group->name);
        if (other->local && !sorter->with_local)
            continue;
        SH_TRY(before ? add_rule(sorter, system, system, other)
                      : add_rule(sorter, system, other, system));
    }
    return SHOAL_OK;
}

static shoal_status report_cycle(const group_sorter *sorter, const shoal_system *first,
                                 const shoal_system *last) {
    char names[SH_MESSAGE_SIZE / 2] = "";
    size_t used = 0;
    for (const shoal_system *at = last; used < sizeof names;
         at = sorter->nodes[at->position].wanted_by) {
        used += (size_t)snprintf(names + used, sizeof names - used, " before %s", at->name);
        if (at == first)
            break;
    }
    return sh_report(&sorter->world->reporter, problem_of(first, SHOAL_ERROR_ORDER_CYCLE),
                     "the rules in %s form a cycle: %s%s", sorter->group->name, first->name, names);
}

static shoal_status place_system(group_sorter *sorter, shoal_system *system) {
    sh_system_list *order = &sorter->group->order;
    while (system) {
        order_node *node = &sorter->nodes[system->position];
        node->state = VISITING;
        if (!node->rules) {
            node->state = PLACED;
            order->items[order->count++] = system;
            system = node->wanted_by;
            continue;
        }
        shoal_system *earlier = node->rules->earlier;
        node->rules = node->rules->next;
        if (sorter->nodes[earlier->position].state == VISITING)
            return report_cycle(sorter, earlier, system);
        if (sorter->nodes[earlier->position].state == UNVISITED) {
            sorter->nodes[earlier->position].wanted_by = system;
            system = earlier;
        }
    }
    return SHOAL_OK;
}

/* With the local members, the group's `order` must hold the others already. */
static shoal_status sort_members(group_sorter *sorter) {
    shoal_system *group = sorter->group, **members = group->members.items;
    size_t count = group->members.count;
    for (uint32_t i = 0; i < count; i++) {
        members[i]->position = i;
        sorter->nodes[i] = (order_node){.last_rule = &sorter->nodes[i].rules};
    }
    for (size_t i = 1; sorter->with_local && i < group->order.count; i++)
        SH_TRY(add_rule(sorter, group->order.items[i], group->order.items[i - 1],
                        group->order.items[i]));
    for (size_t i = 0; i < count; i++)
        if (sorter->with_local || !members[i]->local) {
            SH_TRY(add_rules(sorter, members[i], members[i]->before, true));
            SH_TRY(add_rules(sorter, members[i], members[i]->after, false));
        }
    group->order.count = 0;
    for (sh_rank rank = SH_RANK_BEGIN; rank <= SH_RANK_END; rank++)
        for (size_t i = 0; i < count; i++)
            if (members[i]->rank == rank && sorter->nodes[i].state == UNVISITED &&
                (sorter->with_local || !members[i]->local))
                SH_TRY(place_system(sorter, members[i]));
    return SHOAL_OK;
}

static shoal_status sort_group(shoal_world *world, shoal_system *group, sh_origin origin) {
    size_t count = group->members.count;
    group_sorter sorter = {world, group, sh_scratch(&world->store, count, sizeof(order_node)),
                           origin, false};
    if (!sorter.nodes || !sh_reserve(&world->heap, group->order, count))
        return sh_report_shortage(&world->reporter, SHOAL_ERROR_OUT_OF_MEMORY, origin,
                                  "ordering systems");
    SH_TRY(sort_members(&sorter));
    sorter.with_local = true;
    if (group->order.count < count)
        SH_TRY(sort_members(&sorter));
    group->unsorted = false;
    return SHOAL_OK;
}

shoal_status sh_order_systems(shoal_world *world, sh_origin origin) {
    sh_systems *systems = &world->systems;
    if (!systems->unsorted)
        return SHOAL_OK;
    shoal_status status =
        systems->root.unsorted ? sort_group(world, &systems->root, origin) : SHOAL_OK;
    for (size_t i = 0; i < systems->added.count && !status; i++)
        if (systems->added.items[i]->unsorted)
            status = sort_group(world, systems->added.items[i], origin);
    sh_arena_reset(&world->heap, &world->store.scratch);
    systems->unsorted = status != SHOAL_OK;
    return status;
}
