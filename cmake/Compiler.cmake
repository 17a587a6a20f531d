# Language levels, warnings and sanitizers. They apply to this folder and below, never to a project
# that includes Vela.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow -Wvla -Wformat=2 -Wno-missing-field-initializers
                    -fno-math-errno -fno-semantic-interposition
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
if(VELA_WERROR)
    add_compile_options(-Werror)
endif()
if(VELA_SANITIZE)
    add_compile_options(-fsanitize=${VELA_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${VELA_SANITIZE})
endif()
