# The layers, lowest first. Each may include only those before it; tools/check_layers.py sees to it.
set(layers base job store query command snapshot system persist history api)

foreach(layer ${layers})
    file(GLOB files CONFIGURE_DEPENDS ${layer}/*.c)
    list(APPEND sources ${files})
endforeach()
shoal_library(shoal ${sources})
target_include_directories(shoal PRIVATE .)
if(NOT WIN32 AND NOT EMSCRIPTEN)
    find_package(Threads REQUIRED)
    target_link_libraries(shoal PRIVATE Threads::Threads)
endif()

# Otherwise gcc clears each small struct with `rep stos`, whose start-up is a tenth of a small barrier.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_compile_options(shoal PRIVATE -mstringop-strategy=libcall)
endif()
