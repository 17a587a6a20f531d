add_library(Vela::assets INTERFACE IMPORTED GLOBAL)
target_link_libraries(Vela::assets INTERFACE Vela::base)
