// EnTT: calls on the storages, which are looked up once and not by the registry at each call.
#include "../with_entt.hpp"

#include "calls.h"

#include <vector>

namespace {

struct State {
    setting s;
    entt::registry registry;
    entt::storage_for_t<Place> &places = registry.storage<Place>();
    entt::storage_for_t<Speed> &speeds = registry.storage<Speed>();
    std::vector<entt::entity> handles, shuffled;
    std::vector<Place> copies;
    prefab original = values_for(CLONED);
    double read = 0;

    explicit State(const setting &chosen) : s(chosen), handles(s.entities), copies(s.entities) {
        if (!creates(s.workload))
            create(speed_for(0));
        for (uint32_t i = 0; i < s.entities; i++)
            shuffled.push_back(handles[s.shuffled[i]]);
    }

    void create(Speed speed) {
        for (uint32_t i = 0; i < s.entities; i++) {
            handles[i] = registry.create();
            places.emplace(handles[i], place_for(i));
            speeds.emplace(handles[i], speed);
        }
    }

    template <typename... T> void instantiate(const T &...values) {
        auto storages = std::tie(registry.storage<T>()...);
        for (entt::entity &entity : handles) {
            entity = registry.create();
            (std::get<entt::storage_for_t<T> &>(storages).emplace(entity, values), ...);
        }
    }

    void prepare(uint32_t round) {
        if (creates(s.workload))
            registry.clear();
        else if (s.workload == DESTROY_ONE && round)
            create(speed_for(0));
    }

    void run(uint32_t round) {
        Speed speed = speed_for(round + 1);
        double sum = 0;
        switch (s.workload) {
        case DESTROY_ONE:
            for (entt::entity entity : handles)
                registry.destroy(entity);
            return;
        case REMOVE_ADD:
            for (entt::entity entity : handles) {
                speeds.erase(entity);
                speeds.emplace(entity, speed);
            }
            return;
        case SET:
            for (entt::entity entity : handles)
                speeds.patch(entity, [&](Speed &value) { value = speed; });
            return;
        case GET_IN_ORDER:
            for (entt::entity entity : handles)
                sum += places.get(entity).x;
            read = sum;
            return;
        case GET_MANY:
            for (uint32_t i = 0; i < s.entities; i++)
                copies[i] = places.get(shuffled[i]);
            return;
        case INSTANTIATE_ONE:
            return instantiate(original.position, original.rotation, original.scale,
                               original.matrix, original.identity);
        default:
            return create(speed);
        }
    }

    tally count() {
        tally total{0, read, 0, 0};
        if (s.workload == GET_MANY)
            return tally_copies(copies.data(), s.entities);
        if (s.workload == INSTANTIATE_ONE)
            return tally_prefabs(registry);
        if (s.workload != GET_IN_ORDER)
            registry.view<Place, Speed>().each([&](const Place &place, const Speed &speed) {
                tally_mover(&total, &place, &speed);
            });
        return total;
    }
};

} // namespace

const library calls_entt = entt_adapter<State>();
