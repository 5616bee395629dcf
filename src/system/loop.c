#include "system/loop.h"

void sh_begin_iteration(shoal_world *world, sh_request *request) {
    request->outer = world->iteration;
    world->iteration = request;
    world->iterating++;
}

/* Loops may end in any order. */
void sh_end_iteration(shoal_world *world, sh_request *request) {
    sh_request **link = &world->iteration;
    while (*link != request)
        link = &(*link)->outer;
    *link = request->outer;
    world->iterating--;
    if (request->roster)
        request->roster->job = 0;
}

sh_loop *sh_take_loop(shoal_world *world) {
    sh_loop *loop = world->spare_loops;
    if (loop) {
        world->spare_loops = loop->next_spare;
        sh_arena_reset(&world->heap, &loop->memory);
    } else {
        loop = sh_allocate_zeroed(&world->heap, sizeof *loop);
    }
    if (loop)
        loop->id = ++world->loops_begun;
    return loop;
}

void sh_return_loop(shoal_world *world, sh_loop *loop) {
    loop->next_spare = world->spare_loops;
    world->spare_loops = loop;
}

sh_loop *sh_find_loop(const shoal_world *world, uint64_t id) {
    for (sh_request *request = world->iteration; request; request = request->outer)
        if (request->loop_memory && ((sh_loop *)request)->id == id)
            return (sh_loop *)request;
    return NULL;
}

void sh_end_loop(shoal_world *world, sh_loop *loop) {
    sh_stepper_end(&loop->stepper);
    sh_end_iteration(world, &loop->request);
    loop->request.mute = true;
    sh_return_loop(world, loop);
}

void sh_end_forgotten_loops(shoal_world *world) {
    while (world->iteration && world->iteration->loop_memory) {
        sh_origin origin = world->iteration->sweep.origin;
        sh_end_loop(world, (sh_loop *)world->iteration);
        sh_report(&world->reporter, (sh_problem){.code = SHOAL_ERROR_ITERATING, .origin = origin},
                  "this loop was left open; leave it with `break`, or call shoal_loop_end");
    }
}

void sh_free_spare_loops(shoal_world *world) {
    while (world->spare_loops) {
        sh_loop *loop = world->spare_loops;
        world->spare_loops = loop->next_spare;
        sh_arena_free(&world->heap, &loop->memory);
        sh_release(&world->heap, loop, sizeof *loop);
    }
}
