pleat_layer(contact pleat_remesh pleat_gpu)
pleat_vector_sources(vector)
