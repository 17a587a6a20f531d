if(TARGET vela_editor)
    vela_add_subfolders()
endif()
