add_library(Vela::render INTERFACE IMPORTED GLOBAL)
target_link_libraries(Vela::render INTERFACE Vela::base)
