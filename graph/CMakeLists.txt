add_library(Vela::graph INTERFACE IMPORTED GLOBAL)
target_link_libraries(Vela::graph INTERFACE Vela::base)
