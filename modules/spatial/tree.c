#include "spatial/tree.h"

#include "spatial/split.h"

#include <math.h>
#include <string.h>

/* What a node knows of one child. */
typedef struct child_summary {
    float low[3], high[3];
    uint32_t teams, least_slot;
} child_summary;

static const child_summary nothing_summarised = {
    {INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, 0, UINT32_MAX};

static void add_to_summary(child_summary *total, const child_summary *part) {
    for (size_t axis = 0; axis < 3; axis++) {
        total->low[axis] = part->low[axis] < total->low[axis] ? part->low[axis] : total->low[axis];
        total->high[axis] =
            part->high[axis] > total->high[axis] ? part->high[axis] : total->high[axis];
    }
    total->teams |= part->teams;
    total->least_slot = part->least_slot < total->least_slot ? part->least_slot : total->least_slot;
}

static void store_summary(sh_tree_node *level, size_t child, const child_summary *summary) {
    sh_tree_node *node = &level[child / SH_NODE_CHILDREN];
    size_t lane = child % SH_NODE_CHILDREN;
    for (size_t axis = 0; axis < 3; axis++) {
        node->low[axis][lane] = summary->low[axis];
        node->high[axis][lane] = summary->high[axis];
    }
    node->teams[lane] = summary->teams;
    node->least_slot[lane] = summary->least_slot;
}

static child_summary summarise_node(const sh_tree_node *node) {
    child_summary total = nothing_summarised;
    for (size_t lane = 0; lane < SH_NODE_CHILDREN && node->teams[lane]; lane++)
        add_to_summary(&total, &(child_summary){
                                   {node->low[0][lane], node->low[1][lane], node->low[2][lane]},
                                   {node->high[0][lane], node->high[1][lane], node->high[2][lane]},
                                   node->teams[lane],
                                   node->least_slot[lane]});
    return total;
}

void sh_start_tree(shoal_spatial *index, size_t rows) {
    const uint8_t *gap = memchr(index->team_of_row, SH_NO_TEAM, rows);
    size_t count = gap ? (size_t)(gap - index->team_of_row) : rows;
    for (size_t row = count; row < rows; row++)
        if (index->team_of_row[row] != SH_NO_TEAM)
            index->points[count++] = index->points[row];
    index->count = count;

    static const child_summary absent = {{NAN, NAN, NAN}, {NAN, NAN, NAN}, 0, UINT32_MAX};
    sh_tree_node *nodes = index->nodes;
    size_t children = sh_groups_of(count, SH_LEAF_POINTS);
    for (unsigned level = 0; level == 0 || children > 1; level++) {
        for (size_t child = children; child % SH_NODE_CHILDREN; child++)
            store_summary(nodes, child, &absent);
        index->levels[level] = nodes;
        index->top_level = level;
        children = sh_groups_of(children, SH_NODE_CHILDREN);
        nodes += children;
    }
}

static size_t points_in_span(const shoal_spatial *index, size_t first, size_t span) {
    size_t left = first < index->count ? index->count - first : 0;
    return left < span ? left : span;
}

void sh_halve_span(shoal_spatial *index, size_t first, size_t span) {
    size_t count = points_in_span(index, first, span);
    if (count > span / 2)
        sh_split_points(index->points + first, count, span / 2);
}

static void fill_leaf(shoal_spatial *index, size_t first) {
    sh_leaf *leaf = &index->leaves[first / SH_LEAF_POINTS];
    size_t count = points_in_span(index, first, SH_LEAF_POINTS);
    child_summary total = nothing_summarised;
    for (size_t lane = 0; lane < count; lane++) {
        sh_point point = index->points[first + lane];
        shoal_entity entity = index->entity_of_row[point.row];
        uint8_t team = index->team_of_row[point.row];
        for (size_t axis = 0; axis < 3; axis++)
            leaf->at[axis][lane] = point.at[axis];
        leaf->rows[lane] = point.row;
        leaf->entities[lane] = entity;
        index->team_of_place[first + lane] = team;
        add_to_summary(&total, &(child_summary){{point.at[0], point.at[1], point.at[2]},
                                                {point.at[0], point.at[1], point.at[2]},
                                                1U << team,
                                                sh_slot_of_handle(entity)});
    }
    for (size_t lane = count; lane < SH_LEAF_POINTS; lane++)
        for (size_t axis = 0; axis < 3; axis++)
            leaf->at[axis][lane] = NAN;
    store_summary(index->levels[0], first / SH_LEAF_POINTS, &total);
}

static void halve_to_leaves(shoal_spatial *index, size_t first, size_t span) {
    if (first >= index->count || span <= SH_LEAF_POINTS)
        return;
    sh_halve_span(index, first, span);
    halve_to_leaves(index, first, span / 2);
    halve_to_leaves(index, first + span / 2, span / 2);
}

void sh_grow_subtree(shoal_spatial *index, size_t first, size_t span) {
    halve_to_leaves(index, first, span);
    size_t end = first + points_in_span(index, first, span);
    for (size_t place = first; place < end; place += SH_LEAF_POINTS)
        fill_leaf(index, place);
}

void sh_finish_tree(shoal_spatial *index) {
    for (unsigned level = 0; level < index->top_level; level++) {
        size_t count = (size_t)(index->levels[level + 1] - index->levels[level]);
        for (size_t node = 0; node < count; node++) {
            child_summary summary = summarise_node(&index->levels[level][node]);
            store_summary(index->levels[level + 1], node, &summary);
        }
    }
}
