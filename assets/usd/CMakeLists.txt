vela_add_subfolders()
