add_library(Vela::app INTERFACE IMPORTED GLOBAL)
target_link_libraries(Vela::app INTERFACE Vela::base)
