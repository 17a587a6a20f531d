add_library(Vela::jobs INTERFACE IMPORTED GLOBAL)
target_link_libraries(Vela::jobs INTERFACE Vela::base)
