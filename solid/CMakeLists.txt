pleat_layer(solid pleat_model)
