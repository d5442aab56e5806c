# Fails if a source file in FOLDER includes a header of the project from any folder but those in ALLOWED.
cmake_minimum_required(VERSION 3.22)

file(GLOB sources ${FOLDER}/*.cpp ${FOLDER}/*.h)
foreach(source IN LISTS sources)
    file(STRINGS ${source} includes REGEX "^ *# *include *(\"|<(app|model|tests|ui)/)")
    foreach(line IN LISTS includes)
        string(REGEX REPLACE "^[^\"<]*[\"<]([^\">]*).*" "\\1" header "${line}")
        get_filename_component(home ${header} DIRECTORY)
        if(NOT home IN_LIST ALLOWED)
            message(SEND_ERROR "${source} includes ${header}, and its folder may not use that one. Move the code "
                "that both need into a lower folder. model/CMakeLists.txt says which folder may use which.")
        endif()
    endforeach()
endforeach()
