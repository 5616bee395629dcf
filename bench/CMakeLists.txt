shoal_program(shoal-bench SOURCES main.c measure.c with_shoal.c with_arrays.c simulations.c scale.c LIBRARIES shoal_scenes)

# A peer is measured if it is installed, and never fetched. Its own code is not held to our warnings.
find_package(flecs CONFIG QUIET)
if(flecs_FOUND)
    target_sources(shoal-bench PRIVATE with_flecs.c)
    target_compile_definitions(shoal-bench PRIVATE HAVE_FLECS)
    target_link_libraries(shoal-bench PRIVATE $<IF:$<TARGET_EXISTS:flecs::flecs_static>,flecs::flecs_static,flecs::flecs>)
endif()
find_package(EnTT CONFIG QUIET)
if(EnTT_FOUND)
    target_sources(shoal-bench PRIVATE with_entt.cpp)
    target_compile_definitions(shoal-bench PRIVATE HAVE_ENTT)
    target_link_libraries(shoal-bench PRIVATE EnTT::EnTT)
endif()

# Every workload at a tiny size, for its checks alone.
add_test(NAME bench_results COMMAND shoal-bench --entities 700 --threads 2)
