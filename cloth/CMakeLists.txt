pleat_layer(cloth pleat_model)
