/* Rollback: peers play the battle on different numbers of threads. Each player's orders reach the
 * others up to 8 ticks late, so a peer predicts them, and rewinds and replays when it was wrong. A
 * spectator joins late from a save. All must agree on every tick whose orders they all have. */
#include "battle.h"

#include <shoal/save.h>

#include <stdio.h>

enum { TICKS = 1000, MOST_DELAY = 8, HISTORY = MOST_DELAY + 2, JOIN_TICK = 300, PEERS = 3 };

typedef struct peer {
    int number; /* The first two are the players. */
    shoal_world *world;
    int tick;                        /* The next to simulate. */
    shoal_snapshot *before[HISTORY]; /* The world ahead of each recent tick. */
    int assumed[TICKS + 1][2];       /* The orders that each tick was simulated with. */
    uint64_t hashes[TICKS + 1];
    int replayed;
} peer;

static uint32_t scramble(int a, int b) {
    return ((uint32_t)a * 2654435761U ^ (uint32_t)b * 40503U) * 2246822519U >> 16;
}

/* What a player wants at a tick: a new idea now and then. */
static int order_at(int player, int tick) {
    return (int)(scramble(tick / (17 + 6 * player), player + 1) % 9);
}

static bool has_arrived(const peer *p, int player, int tick, int now) {
    return now >=
           tick + (player == p->number ? 0 : (int)(scramble(tick, p->number) % (MOST_DELAY + 1)));
}

/* The latest order that has arrived is the best guess. */
static int best_guess(const peer *p, int player, int tick, int now) {
    while (tick > 0 && !has_arrived(p, player, tick, now))
        tick--;
    return order_at(player, tick);
}

static bool simulate_tick(peer *p, int now) {
    bool failed = shoal_world_snapshot(p->world, p->before[p->tick % HISTORY]);
    Orders orders = {0};
    for (int player = 0; player < 2; player++) {
        int order = p->assumed[p->tick][player] = best_guess(p, player, p->tick, now);
        orders.rally[player] = (shoal_vec3){player ? 7.0F : -7.0F, 0, (float)(order - 4)};
        orders.hold_fire[player] = order == 0;
    }
    failed |=
        shoal_set_singleton(p->world, Orders, orders) || shoal_world_update(p->world, 1.0 / 60);
    p->hashes[p->tick++] = shoal_world_hash(p->world);
    return !failed;
}

static bool catch_up(peer *p, int first_tick, int now) {
    int wrong = now - MOST_DELAY > first_tick ? now - MOST_DELAY : first_tick;
    while (wrong < p->tick && p->assumed[wrong][0] == best_guess(p, 0, wrong, now) &&
           p->assumed[wrong][1] == best_guess(p, 1, wrong, now))
        wrong++;
    bool good = wrong >= p->tick || !shoal_world_restore(p->world, p->before[wrong % HISTORY]);
    if (wrong < p->tick) {
        p->replayed += p->tick - wrong;
        p->tick = wrong;
    }
    while (good && p->tick <= now && p->tick < TICKS)
        good = simulate_tick(p, now);
    return good;
}

static void open_peer(peer *p, int number) {
    *p = (peer){.number = number,
                .world =
                    shoal_world_create(&(shoal_world_desc){.threads = 1 + 2 * (uint32_t)number})};
    add_battle_systems(p->world);
    for (int i = 0; i < HISTORY; i++)
        p->before[i] = shoal_snapshot_create(p->world);
}

/* The host saves the world ahead of a tick that nothing can change any more, and goes on from it.
 */
static bool join(peer *host, peer *newcomer, const char *path) {
    newcomer->tick = host->tick = JOIN_TICK;
    return !shoal_world_restore(host->world, host->before[JOIN_TICK % HISTORY]) &&
           !shoal_world_save(host->world, path) && !shoal_world_load(newcomer->world, path) &&
           !remove(path);
}

int main(void) {
    peer peers[PEERS];
    for (int i = 0; i < PEERS; i++) {
        open_peer(&peers[i], i);
        if (i < 2)
            populate_battle(peers[i].world, 200);
    }
    bool good = true;
    for (int now = 0; now < TICKS + MOST_DELAY && good; now++) {
        if (now == JOIN_TICK + MOST_DELAY)
            good = join(&peers[0], &peers[2], "rollback-join.shoal");
        for (int i = 0; i < (now < JOIN_TICK + MOST_DELAY ? 2 : 3); i++)
            good = good && catch_up(&peers[i], i < 2 ? 0 : JOIN_TICK, now);
        int confirmed = now - MOST_DELAY;
        for (int i = 1; confirmed >= 0 && i < (confirmed < JOIN_TICK ? 2 : 3); i++)
            if (peers[i].hashes[confirmed] != peers[0].hashes[confirmed])
                good = printf("peer %d disagrees on tick %d\n", i, confirmed) < 0;
    }
    if (good)
        printf("3 peers agree on all %d ticks, after replaying %d, %d and %d\n", TICKS,
               peers[0].replayed, peers[1].replayed, peers[2].replayed);
    for (int i = 0; i < PEERS; i++) {
        for (int k = 0; k < HISTORY; k++)
            shoal_snapshot_destroy(peers[i].before[k]);
        shoal_world_destroy(peers[i].world);
    }
    return !good;
}
