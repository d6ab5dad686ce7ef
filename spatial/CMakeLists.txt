pleat_layer(spatial pleat_base)
