add_library(Vela::scene INTERFACE IMPORTED GLOBAL)
target_link_libraries(Vela::scene INTERFACE Vela::base)
