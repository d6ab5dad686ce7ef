pleat_layer(simulation pleat_cloth pleat_solid)
