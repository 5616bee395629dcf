add_library(netplay_game STATIC netplay/game.c)
shoal_configure(netplay_game)
target_link_libraries(netplay_game PUBLIC model_driver shoal::netplay)

add_library(netplay_network STATIC netplay/network.c)
shoal_configure(netplay_network)
target_link_libraries(netplay_network PUBLIC netplay_game test_support)
shoal_tests(netplay/test_*.c netplay_network)

if(SHOAL_FUZZ)
    shoal_program(fuzz_netplay SOURCES fuzz/fuzz_netplay.c LIBRARIES netplay_game)
    target_link_options(fuzz_netplay PRIVATE -fsanitize=fuzzer)
endif()
