cmake_minimum_required(VERSION 3.25)
project(tracer C)

add_executable(render render.c)
target_compile_features(render PRIVATE c_std_17)
target_compile_options(render PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Werror)
target_link_libraries(render PRIVATE m)

enable_testing()
find_program(FRAMECHECK framecheck REQUIRED)
add_test(NAME frames COMMAND ${FRAMECHECK} test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
