// EnTT: it has no command buffer, so changes are recorded in vectors and made with its range
// calls. It has no threads either. All its components are sparse, so `sparse` changes nothing.
#include "with_entt.hpp"

#include <array>
#include <vector>

namespace {

struct Tagged {};
struct Link {
    entt::entity child;
};
struct Parent {
    entt::entity entity;
};

struct State {
    setting s{};
    entt::registry registry;
    std::array<entt::entity, PREFABS> prefabs{};
    std::vector<entt::entity> handles, chosen, children;
    std::array<std::vector<Position>, PREFABS> positions;
    std::vector<Identity> identities;
    std::vector<Link> links;
    std::vector<Parent> parents;
    entt::registry templates;
    double read = 0;

    template <typename... T>
    void copy_from(entt::entity prefab, const std::vector<entt::entity> &to) {
        (registry.insert<T>(to.begin(), to.end(), templates.get<T>(prefab)), ...);
    }

    void create(std::vector<entt::entity> &entities, size_t count, entt::entity prefab) {
        entities.resize(count);
        registry.create(entities.begin(), entities.end());
        copy_from<Rotation, Scale, Matrix>(prefab, entities);
    }

    void spawn_children(entt::entity prefab) {
        create(children, chosen.size(), prefab);
        copy_from<Position, Identity>(prefab, children);
        links.clear();
        parents.clear();
        for (size_t i = 0; i < chosen.size(); i++) {
            links.push_back({children[i]});
            parents.push_back({chosen[i]});
        }
        registry.insert<Link>(chosen.begin(), chosen.end(), links.begin());
        registry.insert<Parent>(children.begin(), children.end(), parents.begin());
    }

    void spawn(uint32_t round) {
        for (uint32_t i = 0; i < spawns_in(&s); i++)
            positions[prefab_for(s.workload, i, round)].push_back(position_for(i));
        for (size_t i = 0; i < PREFABS; i++) {
            create(chosen, positions[i].size(), prefabs[i]);
            registry.insert<Position>(chosen.begin(), chosen.end(), positions[i].begin());
            copy_from<Identity>(prefabs[i], chosen);
            if (s.workload == SPAWN_TREE)
                spawn_children(prefabs[0]);
            positions[i].clear();
        }
    }

    void spawn_recorded(std::vector<entt::entity> &entities) {
        create(entities, identities.size(), prefabs[0]);
        registry.insert<Position>(entities.begin(), entities.end(), positions[0].begin());
        registry.insert<Identity>(entities.begin(), entities.end(), identities.begin());
        copy_from<Velocity, Cargo>(prefabs[0], entities);
        positions[0].clear();
        identities.clear();
    }

    void populate() {
        registry.clear();
        for (uint32_t i = 0; i < s.entities; i++) {
            positions[0].push_back(position_for(i));
            identities.push_back({i, 0});
        }
        spawn_recorded(handles);
    }

    void choose_half(uint32_t round) {
        chosen.clear();
        registry.view<const Identity>().each([&](entt::entity entity, const Identity &identity) {
            if (in_half(identity.number, round))
                chosen.push_back(entity);
        });
    }

    void add_extra(uint32_t round) {
        choose_half(round);
        registry.insert<Extra>(chosen.begin(), chosen.end(), Extra{1, 2, 3});
    }

    template <typename T> void choose_all() {
        auto view = registry.view<T>();
        chosen.assign(view.begin(), view.end());
    }

    void churn(uint32_t round) {
        chosen.clear();
        registry.group<Position, Velocity, Identity>().each(
            [&](entt::entity entity, Position &position, const Velocity &velocity,
                const Identity &identity) {
                advance(&position, &velocity);
                if (!dies(identity.number, round))
                    return;
                chosen.push_back(entity);
                positions[0].push_back(position);
                identities.push_back({identity.number, identity.lives + 1});
            });
        registry.destroy(chosen.begin(), chosen.end());
        spawn_recorded(chosen);
    }

    void read_at_random() {
        const auto &storage = registry.storage<Position>();
        double sum = 0;
        for (uint32_t i = 0; i < s.entities; i++) {
            entt::entity entity = handles[s.shuffled[i]];
            sum += storage.contains(entity) ? storage.get(entity).x : 0;
        }
        read = sum;
    }
};

void *open_entt(const setting *s) {
    if (s->workload == SYSTEMS || s->workload == TRANSFORMS || s->workload == SNAPSHOT ||
        !fits_entt(s))
        return nullptr;
    auto *b = new State;
    b->s = *s;
    for (uint32_t i = 0; i < PREFABS; i++) {
        entt::entity prefab = b->prefabs[i] = b->templates.create();
        b->templates.emplace<Position>(prefab);
        b->templates.emplace<Rotation>(prefab);
        b->templates.emplace<Scale>(prefab);
        b->templates.emplace<Matrix>(prefab);
        b->templates.emplace<Cargo>(prefab);
        b->templates.emplace<Identity>(prefab, 0U, i);
        b->templates.emplace<Velocity>(prefab, 1.0F, 0.0F, 0.0F);
    }
    if (!is_spawn(s->workload))
        b->populate();
    return b;
}

void prepare_entt(void *context, uint32_t round) {
    State &b = *static_cast<State *>(context);
    if (is_spawn(b.s.workload))
        b.registry.clear();
    else if (b.s.workload == DESTROY)
        b.populate();
    else if (b.s.workload == REMOVE)
        b.add_extra(round);
    else
        b.registry.clear<Extra, Tagged>();
}

void run_entt(void *context, uint32_t round) {
    State &b = *static_cast<State *>(context);
    switch (b.s.workload) {
    case ADD:
        return b.add_extra(round);
    case REMOVE:
        b.choose_all<Extra>();
        b.registry.remove<Extra>(b.chosen.begin(), b.chosen.end());
        return;
    case TAG:
    case TOGGLE:
        b.s.workload == TAG ? b.choose_all<Identity>() : b.choose_half(round);
        return b.registry.insert<Tagged>(b.chosen.begin(), b.chosen.end());
    case DESTROY:
        b.choose_half(round);
        return b.registry.destroy(b.chosen.begin(), b.chosen.end());
    case ITERATE:
        return b.registry.group<Position, Velocity>().each(
            [](Position &position, const Velocity &velocity) { advance(&position, &velocity); });
    case GET:
        return b.read_at_random();
    case CHURN:
        return b.churn(round);
    default:
        return b.spawn(round);
    }
}

tally count_entt(void *context) {
    State &b = *static_cast<State *>(context);
    tally total{};
    for (auto [entity, position, identity] : b.registry.view<Position, Identity>().each()) {
        total.entities++;
        total.x += position.x;
        total.lives += identity.lives;
        total.marks += b.registry.any_of<Extra, Tagged>(entity) ? identity.number : 0;
    }
    for (auto [entity, link] : b.registry.view<Link>().each())
        total.marks += b.registry.get<Parent>(link.child).entity == entity;
    total.x = b.s.workload == GET ? b.read : total.x;
    return total;
}

void close_entt(void *context) {
    delete static_cast<State *>(context);
}

} // namespace

const library entt_library = {"entt", open_entt, prepare_entt, run_entt, count_entt, close_entt};
