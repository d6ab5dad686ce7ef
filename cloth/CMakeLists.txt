pleat_layer(cloth pleat_remesh pleat_gpu PkgConfig::XXHASH)
pleat_vector_sources(contact/search/vector)
