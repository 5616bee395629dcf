# Each module uses only the public API, and is built only where its dependencies are found.

function(shoal_module name)
    file(GLOB sources CONFIGURE_DEPENDS ${name}/*.c)
    shoal_library(${name} ${sources})
    target_include_directories(shoal_${name} PRIVATE .)
    if(NOT MSVC)
        target_link_libraries(shoal_${name} PUBLIC m)
    endif()
endfunction()

shoal_module(transform)
target_link_libraries(shoal_transform PUBLIC shoal::shoal)
