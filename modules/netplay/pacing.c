#include "netplay/pacing.h"

#include "netplay/timeline.h"

#include <math.h>

int32_t sh_lead_over(const shoal_netplay *net, const sh_link *link) {
    if (net->furthest >= link->tick)
        return (int32_t)earlier(net->furthest - link->tick, SH_MOST_LEAD);
    return -(int32_t)earlier(link->tick - net->furthest, SH_MOST_LEAD);
}

/* The history must keep any state that may yet turn out to differ. A paced host does not wait for a
 * guest that is still catching up, but an unpaced one would never be caught. */
bool sh_waits_for_checks(const shoal_netplay *net, const sh_link *link) {
    bool counts = net->desc.guest || net->desc.unpaced || link->enters != SH_NEVER;
    return link->state == SH_LINK_OPEN && counts &&
           net->furthest + 1 >= link->checked + kept_states(net);
}

static bool must_wait(const shoal_netplay *net) {
    bool waits = net->tick >= net->confirmed + net->desc.max_prediction;
    for (uint32_t player = 0; player < net->inputs.players; player++)
        waits |= sh_waits_for_checks(net, &net->links[player]);
    return waits;
}

/* Each side sees the other as it was one trip ago, so half the difference of the two leads is the
 * true one. It is smoothed over half a second, since loss and jitter are in every sample. */
static void measure_lead(shoal_netplay *net, double delta) {
    double most = -INFINITY;
    for (uint32_t player = 0; player < net->inputs.players; player++) {
        const sh_link *link = &net->links[player];
        uint64_t enters = net->desc.guest ? net->inputs.enters : link->enters;
        if (link->state == SH_LINK_OPEN && link->begun && enters != SH_NEVER)
            most = fmax(most, (sh_lead_over(net, link) - link->lead) / 2.0);
    }
    net->ahead += ((isinf(most) ? 0 : most) - net->ahead) * fmin(2 * delta, 1);
}

static bool ignores_the_clock(const shoal_netplay *net) {
    bool catching_up =
        net->desc.guest && net->tick < earlier(net->inputs.enters, net->links[0].tick);
    return net->desc.unpaced || catching_up;
}

shoal_status sh_run_due_ticks(shoal_netplay *net, double delta) {
    measure_lead(net, delta);
    /* Each tick of lead beyond the first slows the clock by 2%, down to 85%. */
    net->backlog += delta * (1 - fmin(fmax(0.02 * (net->ahead - 1), 0), 0.15));
    double step = shoal_world_fixed_step_at(net->world, net->site);
    shoal_status status = SHOAL_OK;
    for (int i = 0; !status && i < SHOAL_MAX_FRAME_STEPS && net->tick < net->last_tick; i++) {
        /* The margin lets a frame of exactly one step run one tick, whatever the rounding. */
        if (net->backlog < step * (1 - 1e-9) && !ignores_the_clock(net))
            break;
        net->stalled = must_wait(net);
        if (net->stalled)
            break;
        status = sh_run_new_tick(net);
        net->backlog = fmax(net->backlog - step, 0);
    }
    /* Time that was spent waiting is not made up for, or the peer would rush back to the limit. */
    net->backlog = fmin(net->backlog, step);
    return status;
}
