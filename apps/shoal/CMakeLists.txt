# The built-in spawner is Blender's own export, as a list of bytes.
set(scene ${PROJECT_SOURCE_DIR}/scenes/blender/spawner.glb)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scene})
file(READ ${scene} bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
file(CONFIGURE OUTPUT spawner.glb.inc CONTENT "${bytes}\n")

shoal_program(shoal_player SOURCES main.c LIBRARIES shoal::app shoal_scenes shoal_colony)
target_include_directories(shoal_player PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_target_properties(shoal_player PROPERTIES OUTPUT_NAME shoal INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
